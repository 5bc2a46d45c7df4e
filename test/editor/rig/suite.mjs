// Runs code inside the extension host, the same way for code-server and for the desktop.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import esbuild from 'esbuild';
import { root } from '../../../scripts/tools.mjs';

/** The user setting that makes code-server run the extension in the browser's own extension host. */
export const IN_WEB_HOST = { 'remote.extensionKind': { 'total-sort.total-sort': ['web'] } };

/** In a browser, Node's modules are empty, since only a `testOnNode` calls them. Assertions have a stand-in. */
const WITHOUT_NODE = {
  name: 'without-node',
  setup(bundler) {
    const standIn = path.join(root, 'test', 'editor', 'suite', 'assert.web.ts');
    bundler.onResolve({ filter: /^node:assert/ }, () => ({ path: standIn }));
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'empty' }));
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'module.exports = {};' }));
  },
};

/** Bundles a module of test/editor that exports `run`, and resolves to the bundle's path. */
export async function bundleForHost(entry, folder, host = 'node') {
  const outfile = path.join(folder, 'suite.js');
  await esbuild.build({
    entryPoints: [path.join(root, 'test', 'editor', entry)],
    outfile,
    bundle: true,
    format: 'cjs',
    external: ['vscode'],
    define: { IS_WEB: String(host === 'web') },
    ...(host === 'web' ? { platform: 'browser', plugins: [WITHOUT_NODE] } : { platform: 'node' }),
  });
  return outfile;
}

/** Loads the window with `entry` as its extension tests, and waits until they have ended. A `host` of `web` needs `IN_WEB_HOST`. */
export async function runInHost(workbench, entry, host = 'node') {
  const { page, origin, home } = workbench;
  const extensions = process.env.TOTAL_SORT_EXTENSIONS;
  const installed = fs.readdirSync(extensions).find((name) => name.startsWith('total-sort.'));
  // Tests run in the host of the extension whose folder they lie in.
  const copy = path.join(home, 'extension');
  fs.cpSync(path.join(extensions, installed), copy, { recursive: true });
  const remote = (file) => `vscode-remote://${new URL(origin).host}${pathToFileURL(file).pathname}`;
  let ended;
  const exit = new Promise((resolve) => (ended = resolve));
  // The hooks of VS Code's own tests in a browser.
  await page.exposeFunction('codeAutomationLog', () => {});
  await page.exposeFunction('codeAutomationExit', ended);
  page.on('crash', ended);
  await workbench.load({
    extensionDevelopmentPath: remote(copy),
    extensionTestsPath: remote(await bundleForHost(entry, copy, host)),
  });
  await exit;
}

/** What the suite wrote when it had run every test: `{ name, failure? }` for each. */
export function readOutcomes(workspace) {
  const file = path.join(workspace, 'outcomes.json');
  if (!fs.existsSync(file)) throw new Error('The extension host ended before the suite did.');
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}
