import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { DriverError } from '../../../src/spark/driver';
import { SparkJob } from '../../../src/spark/spark-job';
import { runTask } from '../../../src/spark/task/run-task';
import { platform } from '../platform';

const local = (name) => name.slice('file:'.length);

/**
 * What driver.py asks of Spark, done on arrays, so that the tasks can be tried on many inputs without a JVM. Blocks are
 * taken in reverse, since Spark promises no order. test/cluster runs the real thing.
 */
class PaperSpark {
  reducers = [];

  constructor(private readonly folder) {}

  call = async (name, ...args) => this[name](...args);
  start = () => ({ version: '4.1.2', application: 'paper' });
  ship() {}
  count = (scan) => this.blocks(scan).flat().length;
  sample = (scan, task) => this.onBlocks(scan, task);

  list(name) {
    const names = fs.statSync(local(name)).isFile() ? [''] : fs.readdirSync(local(name)).map((file) => `/${file}`);
    return names.map((end) => ({
      name: name + end,
      url: '',
      bytes: fs.statSync(local(name + end)).size,
      isFile: true,
    }));
  }

  async shuffle(scan, task, reducers) {
    const rows = (await this.onBlocks(scan, task)).sort();
    this.reducers = Array.from({ length: reducers }, (_, part) =>
      rows.filter((row) => Number(row.slice(0, 4)) === part),
    );
  }

  async write(task, _scratch, folder, newline) {
    if (folder) fs.mkdirSync(local(folder), { recursive: true });
    const notes = [];
    for (const [part, rows] of this.reducers.entries()) {
      for (const line of await this.pipe(rows, task)) {
        const text = Buffer.concat([Buffer.from(line, 'base64'), Buffer.from(newline)]);
        if (line.startsWith('#')) notes.push(line);
        else fs.appendFileSync(`${local(folder)}/part-${part}-c000.txt`, text);
      }
    }
    return notes;
  }

  async onBlocks(scan, task) {
    if (scan.blocks === null) return this.pipe(this.blocks(scan).flat(), task);
    const half = scan.blocks >> 1;
    return [...(await this.pipe([`${half} ${scan.blocks}`], task)), ...(await this.pipe([`0 ${half}`], task))];
  }

  /** As Hadoop cuts them: a line belongs to the block that holds the line end before it. */
  blocks({ files, split_bytes, newline, end_block }) {
    const blocks = [];
    for (const { path: name, firstBlock } of files) {
      const stored = fs.readFileSync(local(name));
      const lines = (name.endsWith('.gz') ? gunzipSync(stored) : stored).toString('latin1').split(newline);
      let offset = 0;
      for (const [index, whole] of lines.entries()) {
        const block = firstBlock + (name.endsWith('.gz') ? 0 : Math.floor(Math.max(offset - 1, 0) / split_bytes));
        const line = index === 0 ? whole.replace(/^\xef\xbb\xbf/, '') : whole;
        offset += whole.length + 1;
        if ((index === lines.length - 1 && line === '') || block >= (end_block ?? Infinity)) break;
        (blocks[block] ??= []).push(`${block} ${Buffer.from(line, 'latin1').toString('base64')}`);
      }
    }
    return blocks.reverse();
  }

  async pipe(lines, [, kind, planFile]) {
    const plan = JSON.parse(fs.readFileSync(path.join(this.folder, planFile), 'utf8'));
    const text = Buffer.from(lines.map((line) => `${line}\n`).join(''));
    const step = 7 + (text.length >> 3);
    const chunks = Array.from({ length: 8 }, (_, i) => text.subarray(i * step, (i + 1) * step));
    let out = '';
    await runTask(kind, plan, platform, Readable.from(chunks), (written) => void (out += written));
    expectAscii(out);
    if (/^!/m.test(out)) throw new DriverError(out);
    return out.split('\n').slice(0, -1);
  }
}

function expectAscii(text) {
  if (/[^\n -~]/.test(text)) throw new Error('A task wrote a line that is not printable ASCII.');
}

/** `folder` is a scratch folder that exists. */
export async function runOnPaper(job, folder) {
  const sparkJob = new SparkJob(job, { platform });
  try {
    await sparkJob.prepare();
    return await sparkJob.run(new PaperSpark(folder), { folder, reportDir: '', taskBundle: import.meta.filename });
  } finally {
    sparkJob.discard();
  }
}
