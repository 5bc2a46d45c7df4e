// Runs the *.browser.mjs files of this folder against the packed extension, in code-server.
// `node test/editor/run.mjs menus panel` runs only the files whose names start so.
import fs from 'node:fs';
import path from 'node:path';
import { main, node, root } from '../../scripts/tools.mjs';
import { withExtension } from './rig/with-extension.mjs';

await main(async () => {
  const folder = path.join(root, 'test', 'editor');
  const all = fs.readdirSync(folder).filter((name) => name.endsWith('.browser.mjs'));
  const files = (process.argv.length > 2 ? process.argv.slice(2) : ['']).flatMap((start) => {
    const found = all.filter((name) => name.startsWith(start));
    if (found.length === 0) throw new Error(`No editor test starts with "${start}". There are: ${all.join(', ')}.`);
    return found;
  });
  await withExtension(() =>
    node(['--test', '--test-concurrency=1', '--test-reporter=spec', ...files], { cwd: folder }),
  );
});
