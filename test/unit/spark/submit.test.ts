import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, test } from 'vitest';
import { explain } from '../../../src/spark/explain';
import { expectOneError, runCli } from '../cli/run-cli';
import { sandbox } from '../output/sandbox';

const FILES = {
  'a.md': '| n |\n| - |\n| 1 |\n',
  'long.tsv': `${'## note\n'.repeat(9000)}a\t1\nb\t2\n`,
  'a.txt': 'b\na\n',
  'a.log': '2025-05-01T08:00:03Z failed\n  at main\n2025-05-01T08:00:01Z started\n',
  'wide.txt': Buffer.from('\ufeffb\na\n', 'utf16le'),
  _hidden: 'b\na\n',
  'a.bz2': 'BZh',
  'tmp/.keep': '',
  // Stands for a spark-submit that cannot start.
  'spark/bin/spark-submit': '#!/bin/sh\nprintf "%s\\n" "$@"\necho "Error: Unrecognized option: --nope"\nexit 1\n',
};

/** Stands for a driver whose tasks nobody takes. */
const IDLE_DRIVER = `#!/usr/bin/env node
for (let i = 0; i < 5; i++) console.log(process.env.LOG_LINE.replace('N', i));
const socket = require('node:net').connect(process.argv.at(-1));
socket.write('{"progress":0,"started":false}\\n'.repeat(70));
socket.once('data', () => socket.write('{"error":"gave up"}\\n'));
`;

async function submit(args, env = {}) {
  const box = sandbox(FILES);
  fs.chmodSync(box.at('spark/bin/spark-submit'), 0o755);
  const before = box.list();
  const outcome = await runCli(box, args, { env: { SPARK_HOME: box.at('spark'), TMPDIR: box.at('tmp'), ...env } });
  expect(box.list()).toEqual(before);
  return { box, outcome, left: box.list('tmp').slice(1) };
}

describe.skipIf(process.platform === 'win32')('before Spark runs', () => {
  test.each([
    ['a.log', /log format span lines.*without Spark/],
    ['a.md', /text around a Markdown table/],
    ['long.tsv --split-size 64k', /lines above this table/],
    ['a.txt --comment #', /tear a comment/],
    ['a.txt --format paragraphs', /paragraphs format span lines/],
    ['a.txt --key 0:locale', /locale or dictionary key.*--key/],
    ['a.txt --spread-hot-keys', /--spread-hot-keys/],
    ['wide.txt', /lines of utf16le text/],
    ['-', /only saved files/],
    ['a.txt a.txt', /given twice/],
    ['_hidden', /name that Spark hides/],
    ['a.bz2', /neither plain text nor/],
    ['a.txt --format lines --boundaries b,a', /strictly in sort order/],
    ['a.txt --spark-arg --deploy-mode --spark-arg cluster', /driver must run on this machine/],
    ['a.txt --spark nonsense', /"nonsense" is not a Spark master/],
  ])('%s is refused', async (args, message) => {
    const { outcome, left } = await submit(`--parts out --spark local ${args}`);
    expectOneError(outcome, message);
    expect(left).toEqual([]);
  });

  test('a missing Spark is named', async () => {
    const job = 'a.txt --parts out --spark local';
    expectOneError(
      (await submit(job, { SPARK_HOME: '', PATH: '' })).outcome,
      /no spark-submit on the PATH.*SPARK_HOME/,
    );
    expectOneError((await submit(job, { SPARK_HOME: 'tmp' })).outcome, /no spark-submit in .*tmp.bin/);
  });

  test('a dead master is named', async () => {
    const server = net.createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const master = `spark://127.0.0.1:${server.address().port}`;
    await once(server.close(), 'close');
    expectOneError((await submit(`a.txt --parts out --spark ${master}`)).outcome, /does not answer \(ECONNREFUSED\)/);
  });

  test.each([
    ['', /^Spark is waiting for an executor[^\n]*\ntotal-sort: Spark failed: gave up\./],
    ['Lost executor N on h: Unable to create executor due to no tar', /^total-sort: .* run a task \(no tar\)/],
    ['Executor app/N removed: Command exited with code 1', /^total-sort: .* run a task\. Check that they can reach/],
  ])('a job that no executor takes says why, when Spark logs %j', async (line, message) => {
    const box = sandbox({ ...FILES, 'spark/bin/spark-submit': IDLE_DRIVER });
    fs.chmodSync(box.at('spark/bin/spark-submit'), 0o755);
    const env = { SPARK_HOME: box.at('spark'), TMPDIR: box.at('tmp'), LOG_LINE: line };
    expect((await runCli(box, 'a.txt --parts out --spark local', { env })).stderr).toMatch(message);
  });

  test('arguments reach spark-submit as they are, and its failure keeps the log', async () => {
    const odd = 'a b; $HOME `x` "y"';
    const args = ['a.txt', '--parts', 'out', '--spark', 'local[2]', '--spark-arg', '--nope', '--spark-arg', odd];
    const { box, outcome, left } = await submit(args);
    expectOneError(outcome, /Spark failed: Error: Unrecognized option: --nope\. Spark's log: /);
    expect(left).toHaveLength(1);
    expect(outcome.stderr).toContain(left[0]);
    expect(box.read(`tmp/${left[0]}`)).toContain(`\n--nope\n${odd}\n--master\nlocal[2]\n`);
  });
});

test("a failure's message is its deepest cause", () => {
  const text = [
    'Py4JJavaError: An error occurred while calling o1.text.',
    ': org.apache.spark.SparkException: Job aborted.',
    '\tat org.apache.spark.Scheduler.abort(Scheduler.scala:1)',
    'Caused by: java.io.IOException: No space left on device',
    '\t... 3 more',
  ].join('\n');
  expect(explain(text, 'x.log').message).toBe("Spark failed: IOException: No space left on device. Spark's log: x.log");
});
