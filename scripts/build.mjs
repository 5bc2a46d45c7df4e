// Bundles each entry point into dist/. `node scripts/build.mjs cli worker` builds only those.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';
import { thirdPartyNotices } from './notices.mjs';
import { root } from './tools.mjs';

/** iconv-lite's tables are a third of a megabyte that most jobs never need, so they load from their own file. */
const lazyIconv = {
  name: 'lazy-iconv',
  setup: (bundler) => bundler.onResolve({ filter: /^iconv-lite$/ }, () => ({ path: './iconv.js', external: true })),
};

const node = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  plugins: [lazyIconv],
};

const bundles = {
  cli: { ...node, entry: 'src/cli/main.ts', banner: { js: '#!/usr/bin/env node' } },
  worker: { ...node, entry: 'src/engine/tasks/worker.ts' },
  iconv: { ...node, entry: 'iconv-lite', plugins: [] },
  extension: { ...node, entry: 'src/extension/extension.ts' },
  job: { ...node, entry: 'src/extension/job/process.ts' },
  // Executors get these two as single files. The driver is Python, and is only copied.
  'spark-task': { ...node, entry: 'src/spark/task/main.ts', plugins: [] },
  'spark-driver': { entry: 'src/spark/driver.py', loader: { '.py': 'copy' } },
  webview: { platform: 'browser', format: 'iife', target: 'es2022', entry: 'src/webview/main.tsx' },
};

async function buildOne(name) {
  const { entry, ...options } = bundles[name];
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: { [name]: entry },
    outdir: 'dist',
    bundle: true,
    write: false,
    // Inlines constants, which the per-record loops would otherwise load from variables. Names stay, for stack traces.
    minifySyntax: true,
    minifyWhitespace: true,
    metafile: true,
    sourcemap: process.env.SOURCE_MAPS ? 'inline' : false,
    logLevel: 'warning',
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

export async function build(names = Object.keys(bundles)) {
  fs.mkdirSync(path.join(root, 'dist'), { recursive: true });
  const results = await Promise.allSettled(names.map(buildOne));
  const failed = names.filter((_, index) => results[index].status === 'rejected');
  if (failed.length > 0) throw new Error(`Could not build ${failed.join(', ')}.`);
  if (names.length === Object.keys(bundles).length) {
    const notices = thirdPartyNotices(results.map(({ value }) => value));
    fs.writeFileSync(path.join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'), notices);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await build(process.argv.length > 2 ? process.argv.slice(2) : undefined);
}
