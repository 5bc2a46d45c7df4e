// What does not carry over to Spark, which cuts files at line ends and sorts on many machines.
import path from 'node:path';
import {
  type InputSchema,
  type JobOptions,
  MAX_RECORD_BYTES,
  type Partitioning,
  type Place,
  type Platform,
  SortError,
} from '../engine';
import {
  countLines,
  CR,
  findBom,
  type InputFile,
  isCollated,
  isGzip,
  LF,
  loadEncoder,
  type Newline,
  UTF8,
} from '../engine/stages';
import { CUT_LINE_BYTES } from './plan';

const INSTEAD = 'or sort without Spark';

export function checkPartitioning(partitioning: Partitioning): void {
  if (!('spreadHotKeys' in partitioning && partitioning.spreadHotKeys)) return;
  const message = 'On Spark all records of a key go to one part, so hot keys cannot be spread.';
  throw new SortError('bad-option', message, { option: 'spreadHotKeys' });
}

export function checkOptions({ zeroTerminated }: JobOptions): void {
  if (!zeroTerminated) return;
  throw new SortError('bad-option', 'Spark cuts files at line ends, and not at zero bytes.', {
    option: 'zeroTerminated',
  });
}

export async function checkReading(reading: InputSchema, platform: Platform): Promise<void> {
  const { format, keys, encoding } = reading;
  if (format === 'log' || format === 'paragraphs') {
    const message = `Records of the ${format} format span lines, and Spark would tear them. Sort them without Spark.`;
    throw new SortError('bad-option', message);
  }
  if (format === 'json') {
    throw new SortError(
      'bad-input',
      `A JSON document is one value, which Spark would tear. Convert it to JSON Lines, ${INSTEAD}.`,
    );
  }
  if (format === 'markdown') {
    const message = 'Spark cannot keep the text around a Markdown table in its place. Save the table as CSV';
    throw new SortError('bad-input', `${message}, ${INSTEAD}.`);
  }
  if (reading.comment !== undefined) {
    const message = 'Spark would tear a comment from the row below it. Comments above a table need no option.';
    throw new SortError('bad-option', message, { option: 'comment' });
  }
  if (keys.some(isCollated)) {
    const message =
      'The workers of a cluster may each order a locale or dictionary key in their own way. Sort by nocase or natural.';
    throw new SortError('bad-option', message, { option: 'keys' });
  }
  const lineEnd = Buffer.from('\r\n');
  if (!lineEnd.equals((await loadEncoder(reading, platform))?.(lineEnd) ?? lineEnd)) {
    throw new SortError(
      'bad-input',
      `Spark cannot find the lines of ${encoding} text. Convert it to UTF-8, ${INSTEAD}.`,
    );
  }
}

/** A task finds a file's preamble in the first lines that it is handed: a megabyte, or a block if that is less. */
export function checkPreamble(preamble: Uint8Array, { splitSize }: JobOptions): void {
  const limit = splitSize === undefined ? 1_000_000 : 60_000;
  if (preamble.length <= limit) return;
  throw new SortError(
    'limit',
    `On Spark the lines above this table may have ${limit} bytes. Shorten them, ${INSTEAD}.`,
  );
}

export function checkFiles(files: readonly InputFile[]): void {
  const seen = new Set<string>();
  for (const { name } of files) {
    const refuse = (problem: string): SortError => new SortError('bad-input', `${name} ${problem}, ${INSTEAD}.`);
    if (seen.has(name)) throw refuse('is given twice, and Spark reads a file once. Copy it');
    seen.add(name);
    if (/^[_.]|\._COPYING_$/.test(path.posix.basename(name))) throw refuse('has a name that Spark hides. Rename it');
    if (/\.(?:bz2|deflate|snappy|lz4|lzo|zstd?|gzip|parquet|orc|avro)$/i.test(name)) {
      throw new SortError('bad-input', `${name} is neither plain text nor a .gz file. Convert it to one of those.`);
    }
  }
}

/** Only the first files were opened for the guess, so each task checks that its own is of their kind. */
export function checkLines(bytes: Buffer, name: string, newline: Newline, startsFile: boolean): void {
  const refuse = (message: string, line: number): SortError =>
    new SortError('bad-input', `${message}, ${INSTEAD}.`, { place: { input: name, line } });
  if (startsFile && isGzip(bytes)) throw refuse('Spark inflates only files whose names end in .gz. Rename this one', 1);
  if (startsFile && !isNarrowText(bytes))
    throw refuse('This file is an archive, or in UTF-16 or UTF-32. Convert it', 1);
  const lastLine = bytes.subarray(0, -1).lastIndexOf(newline) + 1;
  const stray =
    newline === CR ? bytes.indexOf(LF) : startsFile && lastLine === 0 ? bytes.subarray(0, -2).indexOf(CR) : -1;
  if (stray >= 0) {
    const line = countLines(bytes.subarray(0, stray), newline) + 1;
    throw refuse('The inputs mix CR and LF as line ends, and Spark takes one. Convert them', line);
  }
  if (bytes.length - lastLine > CUT_LINE_BYTES)
    throw refuse(
      `On Spark a line may have at most ${MAX_RECORD_BYTES / 2 ** 20} MiB. Break this one`,
      countLines(bytes, newline),
    );
}

function isNarrowText(head: Buffer): boolean {
  const isWide = (findBom(head)?.encoding ?? UTF8) !== UTF8;
  const start = head.toString('latin1', 0, 8);
  return !isWide && !start.startsWith('PK\x03\x04') && !/^(?:[^\0]\0){4}|^(?:\0[^\0]){4}/.test(start);
}

export function spanningRecord(place: Place | undefined): SortError {
  const message = `A quoted cell runs past the end of its line, where Spark would tear it. Keep rows to one line, ${INSTEAD}.`;
  return new SortError('bad-input', message, { place });
}
