// `npm run editor`: opens the extension on a copy of the samples, in desktop VS Code if there is one, else in code-server.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CodeServer } from '../test/editor/rig/server.mjs';
import { findProgram, installPackages, main, root, run } from './tools.mjs';

const home = path.join(root, '.cache', 'editor');
const workspace = path.join(home, 'samples');

async function openDesktop(code) {
  await (await import('./build.mjs')).build();
  const args = ['--new-window', `--extensionDevelopmentPath=${root}`, workspace, path.join(workspace, 'numbers.txt')];
  // On Windows `code` is a batch file, which only a shell can start.
  if (process.platform === 'win32')
    run(
      `"${code}"`,
      args.map((arg) => `"${path.normalize(arg).replace(/\\$/, '')}"`),
      { shell: true },
    );
  else run(code, args);
}

async function openInBrowser() {
  const { packageExtension } = await import('./package.mjs');
  const password = randomBytes(12).toString('hex');
  const server = new CodeServer(home, { password });
  server.install(await packageExtension());
  const origin = await server.start();
  console.log(`\nOpen ${origin}/?${new URLSearchParams({ folder: workspace })}\nPassword: ${password}`);
  console.log('Then press F1 and choose "Total Sort: Run the Sample". Ctrl+C here stops the server.');
}

await main(async () => {
  installPackages();
  fs.mkdirSync(workspace, { recursive: true });
  for (const name of ['numbers.txt', 'orders.csv']) {
    fs.copyFileSync(path.join(root, 'media', 'samples', name), path.join(workspace, name));
  }
  const code = findProgram('code', 'code-insiders', 'codium');
  await (code ? openDesktop(code) : openInBrowser());
});
