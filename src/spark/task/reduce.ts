import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Platform } from '../../engine';
import type { OpenFile } from '../../engine/port';
import { bomOf, loadEncoder, newlineOf, ReduceTask } from '../../engine/stages';
import { nodeDisk, onDisk } from '../../node/disk';
import type { PartNote } from '../notes';
import type { Plan } from '../plan';
import { fromBase64, noteLine, readRows, toBase64 } from '../wire';

const STRETCH_BYTES = 2 ** 20;

type Write = (line: string) => void;

/** Merges the sorted segments that Spark brought to one reducer into its file. */
export async function reduce(
  plan: Plan,
  platform: Platform,
  input: AsyncIterable<Buffer>,
  write: Write,
): Promise<void> {
  const task = new ReduceTask(plan, plan.options, platform);
  const titles: Uint8Array[] = [];
  let part: number | undefined;
  try {
    for await (const row of readRows(input)) {
      if (row.part > plan.parts) write(`#${toBase64(row.bytes)}\n`);
      else part = row.part;
      if (row.shape) await task.add(row.shape, row.bytes);
      else if (row.part === plan.parts) titles.push(row.bytes.slice());
    }
    if (part !== undefined) write(noteLine(await writePart({ plan, platform, task, write }, part, titles)));
  } finally {
    task.close();
  }
}

async function writePart(
  { plan, platform, task, write }: { plan: Plan; platform: Platform; task: ReduceTask; write: Write },
  part: number,
  titles: Uint8Array[],
): Promise<PartNote> {
  const { reading, partsFolder } = plan;
  const { files } = platform;
  const titleText = Buffer.concat(titles.flatMap((row) => [row, Buffer.from(reading.eol)]));
  const encode = await loadEncoder(reading, platform);
  const head =
    part < plan.parts ? fromBase64(plan.head) : Buffer.concat([bomOf(reading), encode?.(titleText) ?? titleText]);
  // A task may run twice at once, and only the file that its note names is taken.
  const name = partsFolder && `part-${part}-${randomUUID()}`;
  const file = name ? create(path.join(partsFolder, name)) : files.openScratch(files.tempDir());
  try {
    const { text, samples, ...rest } = await task.write(file, head, plan.parts);
    if (!name) passOn(file, text.length, newlineOf(reading), platform, write);
    const [first, last] = [text.first, text.last].map((record) => toBase64(record ?? new Uint8Array(0)));
    return {
      ...rest,
      part,
      name,
      records: text.records + titles.length,
      length: text.length,
      checksum: text.checksum!,
      first,
      last,
      samples: samples.map((sample) => ({ ...sample, record: toBase64(sample.record) })),
    };
  } finally {
    files.close(file);
  }
}

function create(name: string): OpenFile {
  const named = { name, role: 'output' } as const;
  return { ...named, fd: onDisk(named, () => nodeDisk.open(name, 'wx')) };
}

/** Hands a finished file to Spark, which writes it where only Hadoop's file systems reach. */
function passOn(file: OpenFile, length: number, newline: number, { files }: Platform, write: Write): void {
  for (let at = 0, size = STRETCH_BYTES; at < length;) {
    const stretch = Buffer.allocUnsafe(Math.min(size, length - at));
    files.read(file, stretch, 0, stretch.length, at);
    const end = at + stretch.length < length ? stretch.lastIndexOf(newline) : stretch.length - 1;
    if (end >= 0) write(`${stretch.toString('base64', 0, end)}\n`);
    [at, size] = [at + end + 1, end < 0 ? 2 * size : STRETCH_BYTES];
  }
}
