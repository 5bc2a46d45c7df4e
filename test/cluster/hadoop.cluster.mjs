import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Folder, rows } from './steps.mjs';

const PARTS = 7;
const KEYS = {
  int: (i) => ((i * 7919) % 1500) * 2_000_003 - 1_500_000_000,
  long: (i) => BigInt((i * 7919) % 1500) * 9_007_199_254_740_993n - 2n ** 62n,
  text: (i) =>
    ['a', 'Z', 'é', '日本', '😀', '\uff21', 'ab'][i % 7] + ((i * 7919) % 150).toString(36).repeat(1 + (i % 3) * 70),
};

for (const [type, keyAt] of Object.entries(KEYS)) {
  test(`Hadoop's TotalOrderPartitioner deals ${type} keys to our parts, from an exported _partition.lst`, async (t) => {
    const folder = new Folder(t, { 'keys.txt': rows(3000, keyAt) });
    const reading = ['--format', 'lines', '--key', type === 'text' ? '0:text' : '0:number'];
    const output = ['--partitions', `${PARTS}`, '--parts', 'out', '--export-boundaries', '_partition.lst'];
    await folder.succeed(['keys.txt', ...reading, ...output]);

    const { parts } = folder.report('out');
    assert.equal(parts.length, PARTS);
    fs.writeFileSync(folder.at('all'), parts.map(({ name }) => fs.readFileSync(folder.at('out', name))).join(''));
    const program = fileURLToPath(new URL('PartitionOf.java', import.meta.url));
    const jars = path.join(process.env.SPARK_HOME, 'jars', '*');
    const args = ['-cp', jars, program, type, `${PARTS}`, '_partition.lst', 'all'];
    const hadoop = execFileSync('java', args, { cwd: folder.dir, encoding: 'utf8', stdio: 'pipe' });
    assert.equal(hadoop, parts.map(({ records }, part) => `${part}\n`.repeat(records)).join(''));
  });
}
