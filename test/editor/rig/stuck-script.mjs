import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { eventually } from './eventually.mjs';

/** A partitioner that says which processes run it, and then never returns. It holds a job mid-way for as long as a test needs. */
export const STUCK_SCRIPT = `
exports.getPartition = () => {
  require('fs').writeFileSync(__dirname + '/pids.json', JSON.stringify({ job: process.pid, host: process.ppid }));
  for (;;);
};`;

/** Waits until the script in `folder` is running, and resolves to the ids of the job process and the extension host. */
export async function whenStuck(folder) {
  const file = path.join(folder, 'pids.json');
  const pids = await eventually(() => JSON.parse(fs.readFileSync(file, 'utf8')));
  fs.rmSync(file);
  return pids;
}

export function whenEnded(pid) {
  return eventually(() => {
    // In a container nobody may reap an orphan, which then stays as a zombie.
    const status = `/proc/${pid}/status`;
    if (fs.existsSync(status) && /^State:\s+Z/m.test(fs.readFileSync(status, 'utf8'))) return;
    assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
  });
}
