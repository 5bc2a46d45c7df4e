import fs from 'node:fs/promises';
import path from 'node:path';
import type { PartView } from '../../protocol';
import { nodeDisk } from '../disk';
import { diskError } from '../disk-io';
import { SortError } from '../errors';
import { describeReading } from '../input/describe';
import { findBom } from '../input/encoding';
import { openInputs } from '../input/open-inputs';
import type { JobOptions } from '../options';
import { readReport } from '../output/read-report';
import type { KeyText, Reading } from '../reading';
import type { Report } from '../report';
import { type Contents, OutputFolder } from './output-folder';
import { encodeFound } from './spelled-keys';

export interface Survey {
  /** How to read parts that have no report. */
  options: () => JobOptions;
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

/** Hadoop's `part-r-00000`, `part-m-00000` and `part-00000`, and Spark's `part-00000-UUID-c000.csv`. */
const PART = /^part-(?:[mr]-)?\d+/;
const NOT_TEXT = /\.(?:gz|bz2|deflate|snappy|lz4|lzo|zst|br|parquet|orc|avro)$/i;

/** Opens a folder by its report or, if it has none, by reading its parts through once. */
export async function openFolder(dir: string, survey: Survey, report = readReport(dir)): Promise<OutputFolder> {
  const files = await listFiles(dir);
  if (!report) return surveyFolder(dir, files, survey);
  const parts = report.parts.map((part): PartView => ({ ...part, content: files.has(part.name) ? 'text' : 'absent' }));
  if (parts.length === 0) throw noParts(dir);
  const folder = new OutputFolder(dir, { ...report, parts, report, files });
  if (report.totallyOrdered) markHotKeys(folder, report);
  return folder;
}

async function listFiles(dir: string): Promise<Map<string, number>> {
  try {
    const entries = (await fs.readdir(dir, { withFileTypes: true })).filter((entry) => entry.isFile());
    const sized = entries.map(async ({ name }) => [name, (await fs.stat(path.join(dir, name))).size] as const);
    return new Map(await Promise.all(sized));
  } catch (cause) {
    throw diskError(cause, { name: dir, role: 'input' });
  }
}

function noParts(dir: string): SortError {
  return new SortError('bad-input', `${dir} has no part files, such as part-r-00000. Choose a job's output folder.`);
}

function markHotKeys({ keyer, contents }: OutputFolder, { skew }: Report): void {
  const hotKeys = skew.hotKeys.map(({ key }) => encodeFound(keyer, key));
  for (const part of hotKeys.length > 0 ? contents.parts : []) {
    if (part.firstKey === null || part.lastKey === null) continue;
    const [first, last] = [encodeFound(keyer, part.firstKey), encodeFound(keyer, part.lastKey)];
    part.holdsHotKey = hotKeys.some((key) => keyer.compare(first, key) <= 0 && keyer.compare(key, last) <= 0);
  }
}

async function surveyFolder(dir: string, files: Map<string, number>, survey: Survey): Promise<OutputFolder> {
  const names = [...files.keys()].filter((name) => PART.test(name));
  if (names.length === 0) throw noParts(dir);
  const parts: PartView[] = [];
  for (const name of names.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const content = NOT_TEXT.test(name) || (await looksBinary(path.join(dir, name))) ? 'binary' : 'text';
    parts.push({ name, bytes: files.get(name) ?? 0, firstKey: null, lastKey: null, content });
  }
  const texts = parts.filter(({ content }) => content === 'text');
  const reading = await guessReading(dir, texts, survey.options());
  const contents: Contents = { summary: texts.length > 0 ? describeReading(reading) : '', reading, parts, files };
  const folder = new OutputFolder(dir, contents);
  await measureParts(folder, texts, survey);
  if (texts.length < parts.length) contents.totallyOrdered = contents.overlap ? false : undefined;
  return folder;
}

/** A SequenceFile, or anything else with a zero byte that no byte order mark explains. */
async function looksBinary(file: string): Promise<boolean> {
  const handle = await fs.open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(512));
    const head = buffer.subarray(0, bytesRead);
    return head.includes(0) && !findBom(head);
  } finally {
    await handle.close();
  }
}

async function guessReading(dir: string, texts: readonly PartView[], options: JobOptions): Promise<Reading> {
  const filled = texts.filter(({ bytes }) => bytes > 0);
  const inputs = await (filled.length > 0
    ? openInputs(
        filled.map(({ name }) => ({ kind: 'file', path: path.join(dir, name) })),
        options,
        nodeDisk,
      )
    : openInputs([{ kind: 'text', name: 'part', text: '' }], {}, nodeDisk));
  inputs.close();
  return inputs.reading;
}

/** Sets each part's count and its first and last keys, and from those the verdict on their order. */
async function measureParts(folder: OutputFolder, texts: readonly PartView[], survey: Survey): Promise<void> {
  const { keyer, contents } = folder;
  const totalBytes = texts.reduce((sum, { bytes }) => sum + bytes, 0);
  let doneBytes = 0;
  let previous: { part: string; lastKey: KeyText; encoded: Uint8Array } | undefined;
  for (const part of texts) {
    const reader = folder.reader(part.name);
    part.records = await reader.count((bytes) => {
      if (survey.signal?.aborted) throw new SortError('cancelled', 'Cancelled.');
      survey.onProgress?.((doneBytes + bytes) / totalBytes);
    });
    doneBytes += part.bytes;
    if (part.records === 0) continue;
    const [[first], [last]] = [await reader.records(0, 1), await reader.records(part.records - 1, 1)];
    const [firstKey, lastKey] = [keyer.textOf(first), keyer.textOf(last)];
    Object.assign(part, { firstKey, lastKey });
    if (previous && keyer.compare(previous.encoded, keyer.keyOf(first)) > 0) {
      contents.overlap ??= { part: previous.part, lastKey: previous.lastKey, nextPart: part.name, firstKey };
    }
    previous = { part: part.name, lastKey, encoded: keyer.keyOf(last) };
  }
  contents.totallyOrdered = !contents.overlap;
}
