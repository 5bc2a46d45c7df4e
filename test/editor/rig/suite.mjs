// Runs code inside the extension host, the same way for code-server and for the desktop.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import esbuild from 'esbuild';
import { root } from '../../../scripts/tools.mjs';

/** Bundles a module of test/editor that exports `run`, and returns the bundle's path. */
export function bundleForHost(entry, folder) {
  const outfile = path.join(folder, 'suite.js');
  esbuild.buildSync({
    entryPoints: [path.join(root, 'test', 'editor', entry)],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    define: { FIXTURES: JSON.stringify(path.join(root, 'test', 'fixtures')) },
  });
  return outfile;
}

/** Loads the window with `entry` as its extension tests, and waits until they have ended. */
export async function runInHost(workbench, entry) {
  const { page, origin, home } = workbench;
  const extensions = process.env.TOTAL_SORT_EXTENSIONS;
  const installed = fs.readdirSync(extensions).find((name) => name.startsWith('total-sort.'));
  const remote = (file) => `vscode-remote://${new URL(origin).host}${pathToFileURL(file).pathname}`;
  let ended;
  const exit = new Promise((resolve) => (ended = resolve));
  // The hooks of VS Code's own tests in a browser.
  await page.exposeFunction('codeAutomationLog', () => {});
  await page.exposeFunction('codeAutomationExit', ended);
  page.on('crash', ended);
  await workbench.load({
    extensionDevelopmentPath: remote(path.join(extensions, installed)),
    extensionTestsPath: remote(bundleForHost(entry, home)),
  });
  await exit;
}

/** What the suite wrote when it had run every test: `{ name, failure? }` for each. */
export function readOutcomes(workspace) {
  const file = path.join(workspace, 'outcomes.json');
  if (!fs.existsSync(file)) throw new Error('The extension host ended before the suite did.');
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}
