// Runs the *.cluster.mjs files of this folder against a standalone Spark cluster on loopback.
// `node test/cluster/run.mjs jobs hadoop` runs only the files whose names start so.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { installPackages, main, root } from '../../scripts/tools.mjs';
import { installSpark } from './install.mjs';

await main(async () => {
  const folder = path.join(root, 'test', 'cluster');
  const starts = process.argv.length > 2 ? process.argv.slice(2) : [''];
  const files = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.cluster.mjs') && starts.some((start) => name.startsWith(start)));
  if (files.length === 0) throw new Error(`No cluster test starts with ${starts.join(' or ')}.`);

  installPackages();
  const sparkHome = installSpark();
  const { build } = await import('../../scripts/build.mjs');
  const { withExtension } = await import('../editor/rig/with-extension.mjs');
  const { withCluster } = await import('./cluster.mjs');

  const runTests = async () => {
    const args = ['--test', '--test-concurrency=1', '--test-reporter=spec', ...files];
    const [code] = await once(spawn(process.execPath, args, { cwd: folder, stdio: 'inherit' }), 'exit');
    if (code !== 0) throw new Error('The cluster tests failed.');
  };
  if (files.includes('editor.cluster.mjs')) return withExtension(() => withCluster(sparkHome, runTests));
  await build();
  await withCluster(sparkHome, runTests);
});
