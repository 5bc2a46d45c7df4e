import { SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { Input } from '../base/job';
import type { KeyText } from '../base/key';
import type { JobOptions } from '../base/options';
import type { Report } from '../base/report';
import { describeReading } from '../input/describe';
import { readingOf } from '../input/read-inputs';
import { findBom } from '../input/sources/encoding';
import type { Platform } from '../platform/platform';
import { Folder, listFolder, noParts } from './folder';
import { type Contents, OutputFolder, type PartView } from './output-folder';
import { encodeFound } from './spelled-keys';

export interface OpenFolderOptions {
  /** How to read parts that have no report. */
  options: () => JobOptions;
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

const NOT_TEXT = /\.(?:gz|bz2|deflate|snappy|lz4|lzo|zst|br|parquet|orc|avro)$/i;

/** Opens a folder by its report or, if it has none, by reading its parts through once. */
export async function openFolder(
  dir: string,
  platform: Platform,
  survey: OpenFolderOptions,
  known?: Report,
): Promise<OutputFolder> {
  const listing = listFolder(dir, platform, known);
  const { report, files } = listing;
  if (!report) return surveyFolder(new Folder(listing), survey);
  const parts = report.parts.map((part): PartView => ({ ...part, content: files.has(part.name) ? 'text' : 'absent' }));
  if (parts.length === 0) throw noParts(dir);
  const folder = new OutputFolder(listing, { ...report, parts, report, files });
  if (report.totallyOrdered) markHotKeys(folder, report);
  return folder;
}

function markHotKeys({ encoder, contents }: OutputFolder, { skew }: Report): void {
  const hotKeys = skew.hotKeys.map(({ key }) => encodeFound(encoder, key));
  for (const part of hotKeys.length > 0 ? contents.parts : []) {
    if (part.firstKey === null || part.lastKey === null) continue;
    const [first, last] = [encodeFound(encoder, part.firstKey), encodeFound(encoder, part.lastKey)];
    part.holdsHotKey = hotKeys.some((key) => encoder.compare(first, key) <= 0 && encoder.compare(key, last) <= 0);
  }
}

async function surveyFolder(unread: Folder, survey: OpenFolderOptions): Promise<OutputFolder> {
  const { listing } = unread;
  const { files } = listing;
  const parts = listing.parts
    .filter((name) => files.has(name))
    .map((name): PartView => {
      const content = NOT_TEXT.test(name) || looksBinary(unread.load(name, 0, 512).content()) ? 'binary' : 'text';
      return { name, bytes: unread.sizeOf(name), firstKey: null, lastKey: null, content };
    });
  if (parts.length === 0) throw noParts(listing.dir);
  const texts = parts.filter(({ content }) => content === 'text');
  const reading = await guessReading(unread, texts, survey.options());
  const contents: Contents = { summary: texts.length > 0 ? describeReading(reading) : '', reading, parts, files };
  const folder = new OutputFolder(listing, contents);
  await measureParts(folder, texts, survey);
  if (texts.length < parts.length) contents.totallyOrdered = contents.overlap ? false : undefined;
  return folder;
}

/** A SequenceFile, or anything else with a zero byte that no byte order mark explains. */
function looksBinary(head: Uint8Array): boolean {
  return head.includes(0) && !findBom(head);
}

function guessReading(folder: Folder, texts: readonly PartView[], options: JobOptions): Promise<InputSchema> {
  const { platform } = folder.listing;
  const filled = texts.filter(({ bytes }) => bytes > 0);
  const inputs = filled.map(({ name }): Input => ({ kind: 'file', path: folder.pathOf(name) }));
  if (inputs.length > 0) return readingOf(inputs, options, platform);
  return readingOf([{ kind: 'text', name: 'part', text: '' }], {}, platform);
}

/** Sets each part's count and its first and last keys, and from those the verdict on their order. */
async function measureParts(
  folder: OutputFolder,
  texts: readonly PartView[],
  survey: OpenFolderOptions,
): Promise<void> {
  const { encoder, contents } = folder;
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
    const [firstKey, lastKey] = [encoder.textOf(first), encoder.textOf(last)];
    Object.assign(part, { firstKey, lastKey });
    if (previous && encoder.compare(previous.encoded, encoder.keyOf(first)) > 0) {
      contents.overlap ??= { part: previous.part, lastKey: previous.lastKey, nextPart: part.name, firstKey };
    }
    previous = { part: part.name, lastKey, encoded: encoder.keyOf(last) };
  }
  contents.totallyOrdered = !contents.overlap;
}
