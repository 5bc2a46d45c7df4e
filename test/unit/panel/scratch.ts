import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { openFolder } from '../../../src/engine/results/open-folder';
import { platform } from '../platform';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-panel-'));
afterAll(() => fs.rmSync(root, { recursive: true }));

export function folderWith(files = {}) {
  const dir = fs.mkdtempSync(path.join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), content);
  return dir;
}

export const open = (dir, options = {}) => openFolder(dir, platform, { options: () => options });

/** Runs the real engine on one file, and opens its output as the panel does. */
export async function sorted(name, content, options = {}) {
  const home = folderWith({ [name]: content });
  const inputs = [{ kind: 'file', path: path.join(home, name) }];
  const dir = path.join(home, 'out');
  const report = await runJob(
    { inputs, output: { kind: 'parts', dir }, options: { threads: 1, ...options } },
    { platform },
  );
  return { home, inputs, dir, report, folder: await open(dir) };
}
