import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Input } from '../../../src/engine/base/job';
import type { JobOptions } from '../../../src/engine/base/options';
import { runJob } from '../../../src/engine/job/run-job';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { sandbox } from './sandbox';
import { platform } from '../platform';

const word = fc.constantFrom('1', '01', '-2', '10', '2.5', 'a', 'B', 'b', 'é', '', ' ', '\t');
const line = fc.array(word, { maxLength: 3 }).map((words) => words.join(' '));
const row = fc.tuple(word, fc.constantFrom('x', '"y\nz"', '"a,""b"""', '')).map((cells) => cells.join(','));
const entry = fc.oneof(
  line,
  fc.tuple(fc.nat(9), word).map(([second, text]) => `2025-05-01T08:00:0${second}Z ${text}`),
);

function jobsOf(
  record: fc.Arbitrary<string>,
  options: JobOptions,
  keys: (string[] | undefined)[],
  head: string[] = [],
) {
  const file = fc
    .tuple(fc.array(record, { maxLength: 12 }), fc.constantFrom('\n', '\r\n'), fc.boolean())
    .map(([records, eol, ended]) => [...head, ...records].join(eol) + (ended ? eol : ''));
  const parts = fc.constantFrom<JobOptions>({}, { unique: true }, { spreadHotKeys: true }, { partitioner: 'hash' });
  return fc.record({
    files: fc.array(file, { minLength: 1, maxLength: 3 }),
    options: fc.tuple(fc.constantFrom(...keys), parts).map(([keys, rest]) => ({ ...options, keys, ...rest })),
  });
}

const jobs = fc.oneof(
  jobsOf(line, { format: 'numbers' }, [undefined, ['0:number:desc'], ['0:text']]),
  jobsOf(line, { format: 'lines' }, [undefined, ['0:text:desc'], ['2:number', '1:nocase'], ['0:locale']]),
  jobsOf(line, { format: 'paragraphs' }, [undefined, ['1:natural']]),
  jobsOf(row, { format: 'csv', delimiter: ',', header: true }, [undefined, ['k:number'], ['v:text']], ['k,v']),
  jobsOf(entry, { format: 'log' }, [undefined, ['0:text'], ['2:number']]),
);

test('whatever a job writes passes, and fails once the inputs have one more record', async () => {
  const box = sandbox();
  const property = fc.asyncProperty(jobs, async ({ files, options }) => {
    const inputs = files.map((text, index): Input => ({ kind: 'text', name: `text ${index}`, text }));
    const output = { kind: 'parts', dir: box.at(`out-${box.list().length}`) } as const;
    await runJob({ inputs, output, options: { ...options, threads: 1 } }, { platform }).catch((error) => {
      // Such as a log without a single stamp.
      fc.pre(error.code !== 'bad-option');
      throw error;
    });
    expect((await verifyOutput(output.dir, inputs, {}, { platform })).summary).toMatch(/^Verified/);
    const text = { csv: 'k,v\n77,new\n', log: '2031-01-01T00:00:00Z new\n' }[options.format] ?? '77 77\n';
    const { fault } = await verifyOutput(
      output.dir,
      [...inputs, { kind: 'text', name: 'more', text }],
      {},
      { platform },
    );
    expect(fault?.place?.input).toBe('more');
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
