// Bundles each entry point into dist/. `node scripts/build.mjs cli worker` builds only those, and what they load.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';
import { thirdPartyNotices } from './notices.mjs';
import { root } from './tools.mjs';

const dist = path.join(root, 'dist');

const node = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // Where there is a `fetch`, zstddec loads its own bytes through it, which starts Node's HTTP client for nothing.
  define: { fetch: 'undefined' },
};

/**
 * An `import()` that matches a bundle's `apart` loads a file of its own. That keeps it out of the start-up, and keeps the
 * engine fast: esbuild would wrap all that it reaches in lazy initialisers, whose constants V8 cannot fold.
 */
const SELDOM_IN_HOST = /^iconv-lite$|\/(?:grammars|zstd|bzip2|xz|verify|recut|submit|preview)$/;
const ALL_OURS = /^iconv-lite$|^\.\.?\//;

/** An entry that only passes on another module's exports is loaded from that module's file, which is then packed once. */
const SAME_AS = { [path.join(root, 'src/engine/recut')]: path.join(root, 'src/engine/job/recut') };

const bundles = {
  cli: {
    ...node,
    entry: 'src/cli/main.ts',
    apart: ALL_OURS,
    banner: { js: '#!/usr/bin/env node' },
  },
  worker: { ...node, entry: 'src/node/worker.ts', apart: ALL_OURS },
  job: { ...node, entry: 'src/extension/job/process.ts', apart: ALL_OURS },
  // Its modules share state, and it sorts only small inputs itself.
  extension: { ...node, entry: 'src/extension/extension.ts', apart: SELDOM_IN_HOST },
  // The extension in a browser, and its jobs' worker. A module's `.web.ts` twin takes its place.
  web: {
    platform: 'browser',
    format: 'cjs',
    target: 'es2022',
    entry: 'src/extension/browser.ts',
    external: ['vscode'],
    resolveExtensions: ['.web.ts', '.ts', '.js'],
    alias: { 'node:path': 'pathe' },
    supported: { 'dynamic-import': false },
  },
  // Executors get these two as single files. The driver is Python, and is only copied.
  'spark-task': { ...node, entry: 'src/spark/task/main.ts' },
  'spark-driver': { entry: 'src/spark/driver.py', loader: { '.py': 'copy' } },
  webview: { platform: 'browser', format: 'iife', target: 'es2022', entry: 'src/webview/main.tsx' },
};

/** Adds a bundle to `wanted` for each module that is loaded apart. */
function loadApart(filter, wanted) {
  return {
    name: 'load-apart',
    setup(bundler) {
      bundler.onResolve({ filter: /\.js$/, namespace: 'apart' }, ({ path }) => ({ path, external: true }));
      bundler.onResolve({ filter }, ({ path: request, resolveDir, kind }) => {
        if (kind !== 'dynamic-import') return undefined;
        const named = request.startsWith('.') ? path.join(resolveDir, request) : request;
        const entry = SAME_AS[named] ?? named;
        const name = entry.split(path.sep).slice(-2).join('-');
        wanted.set(name, { ...node, entry, apart: ALL_OURS });
        return { path: name, namespace: 'apart' };
      });
      // A real `import()` would start Node's loader for ES modules, which takes longer than the file.
      bundler.onLoad({ filter: /./, namespace: 'apart' }, ({ path: name }) => ({
        contents: `module.exports = require('./${name}.js');`,
      }));
    },
  };
}

async function buildOne(name, wanted) {
  const { entry, apart, ...options } = wanted.get(name);
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: { [name]: entry },
    outdir: 'dist',
    bundle: true,
    write: false,
    minifySyntax: true,
    minifyWhitespace: true,
    // Short names load faster. With SOURCE_MAPS they stay, for debuggers and profilers.
    minifyIdentifiers: !process.env.SOURCE_MAPS,
    metafile: true,
    sourcemap: process.env.SOURCE_MAPS ? 'inline' : false,
    logLevel: 'warning',
    plugins: apart ? [loadApart(apart, wanted)] : [],
    ...options,
  });
  for (const file of outputFiles) {
    // Renamed into place, so that a job that starts during a rebuild never loads half a file.
    const staged = `${file.path}.${process.pid}`;
    fs.writeFileSync(staged, file.contents, { mode: options.banner ? 0o755 : 0o644 });
    fs.renameSync(staged, file.path);
  }
  return metafile;
}

/** A bundle of an earlier build would be packed too. */
function removeStale(metafiles) {
  const built = new Set(metafiles.flatMap(({ outputs }) => Object.keys(outputs).map((file) => path.basename(file))));
  for (const name of fs.readdirSync(dist)) {
    if (name.endsWith('.js') && !built.has(name)) fs.rmSync(path.join(dist, name), { force: true });
  }
}

export async function build(names = Object.keys(bundles)) {
  fs.mkdirSync(dist, { recursive: true });
  const wanted = new Map(Object.entries(bundles).filter(([name]) => names.includes(name)));
  const metafiles = [];
  for (const name of wanted.keys()) {
    // esbuild prints its own errors.
    const metafile = await buildOne(name, wanted).catch((error) => {
      throw error.errors ? new Error(`Could not build ${name}.`) : error;
    });
    metafiles.push(metafile);
  }
  if (names.length === Object.keys(bundles).length) {
    const notices = thirdPartyNotices(metafiles);
    fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), notices);
    removeStale(metafiles);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await build(process.argv.length > 2 ? process.argv.slice(2) : undefined);
}
