import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { parseOptions } from '../../../src/engine/base/parse-options';
import { readReport } from '../../../src/engine/input/read-report';
import { runJob } from '../../../src/engine/job/run-job';
import { importBoundaries } from '../../../src/engine/partition/partition-file';
import { openFolder } from '../../../src/engine/results/open-folder';
import { joinedText } from '../../../src/engine/results/output-folder';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { sandbox } from './sandbox';
import { platform } from '../platform';

// Each of these folders holds what the first release wrote, in `out`, beside its inputs. Never write them anew.
const RELEASED = fileURLToPath(new URL('../../fixtures/released/', import.meta.url));

const open = (dir) => openFolder(dir, platform, { options: () => ({}) });

describe.each(fs.readdirSync(RELEASED))('the released output %s', (name) => {
  const home = path.join(RELEASED, name);
  const dir = path.join(home, 'out');
  const inputs = fs
    .readdirSync(home)
    .filter((file) => file.startsWith('input'))
    .map((file) => ({ kind: 'file', path: path.join(home, file) }));
  const stored = JSON.parse(fs.readFileSync(path.join(dir, '_report.json'), 'utf8'));

  test('opens whole', async () => {
    const folder = await open(dir);
    for (const { name, records, firstKey, lastKey } of stored.parts) {
      const keys = (await folder.reader(name).records(0, 100)).map((record) => folder.encoder.textOf(record));
      expect([keys.length, keys.at(0) ?? null, keys.at(-1) ?? null]).toEqual([records, firstKey, lastKey]);
    }
    const { firstKey } = stored.parts[0];
    expect(await folder.find(firstKey)).toEqual({ part: 0, record: 0, exact: true });
  });

  test('verifies against its inputs', async () => {
    const { fault, records } = await verifyOutput(dir, inputs, {}, { platform });
    expect({ fault, records }).toEqual({ fault: undefined, records: stored.records.written });
  });

  test("runs again from its report's options, and keeps every line that it kept", async () => {
    const box = sandbox();
    const options = parseOptions({ ...readReport(dir, platform.files).options, tempDir: box.dir, threads: 1 });
    await runJob({ inputs, output: { kind: 'parts', dir: box.at('out') }, options }, { platform });
    expect((await verifyOutput(box.at('out'), inputs, {}, { platform })).fault).toBeUndefined();
    const linesOf = async (folder) => String(await buffer(joinedText(await open(folder)))).split('\n');
    expect(await linesOf(box.at('out'))).toEqual(expect.arrayContaining(await linesOf(dir)));
  });
});

test.each(['boundaries.json', '_partition.lst', 'out/_report.json'])('the released %s gives boundaries', (name) => {
  expect(importBoundaries(fs.readFileSync(path.join(RELEASED, 'boundaries', name)), name, platform)).toEqual([
    '42',
    '101',
  ]);
});
