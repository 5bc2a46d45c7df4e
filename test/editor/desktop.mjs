// Runs the suite on the real API in desktop VS Code, which it downloads: the oldest supported, or VSCODE_VERSION.
import fs from 'node:fs';
import path from 'node:path';
import { installPackages, main, root } from '../../scripts/tools.mjs';

await main(async () => {
  installPackages();
  const { runTests } = await import('@vscode/test-electron');
  const { build } = await import('../../scripts/build.mjs');
  const { bundleForHost, readOutcomes } = await import('./rig/suite.mjs');
  const { makeHome } = await import('./rig/with-vscode.mjs');

  await build();
  const home = makeHome();
  const workspace = path.join(home, 'workspace');
  fs.mkdirSync(workspace);
  // Started from a VS Code terminal, Electron would inherit this and run as plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  try {
    await runTests({
      version: process.env.VSCODE_VERSION ?? '1.100.3',
      extensionDevelopmentPath: root,
      extensionTestsPath: await bundleForHost('suite/index.ts', path.join(root, '.cache', 'desktop')),
      launchArgs: [workspace, '--disable-extensions'],
    });
    const outcomes = readOutcomes(workspace);
    for (const { name, failure } of outcomes) console.log(failure ? `✖ ${name}\n${failure}` : `✔ ${name}`);
    const failed = outcomes.filter(({ failure }) => failure).length;
    if (failed > 0) throw new Error(`${failed} of ${outcomes.length} tests failed.`);
  } finally {
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
});
