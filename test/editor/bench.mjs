// `npm run bench:editor`: times the commands in real VS Code, from the command to the visible result.
import os from 'node:os';
import { main } from '../../scripts/tools.mjs';
import { runInHost } from './rig/suite.mjs';
import { withExtension } from './rig/with-extension.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

await main(() =>
  withExtension(() =>
    withVSCode({ runsSuite: true }, async (vs) => {
      await runInHost(vs, 'bench/measure.ts');
      const { version, rows, failure } = JSON.parse(vs.read('figures.json'));
      console.log(`\nVS Code ${version} on ${os.availableParallelism()} cores (${os.arch()}). Medians, in ms.`);
      console.table(rows);
      if (failure) throw new Error(failure);
    }),
  ),
);
