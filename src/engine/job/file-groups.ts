// Where a job has many small files, the thread that will sort a group of them also opens and reads them.
import { LF } from '../base/ascii';
import type { Bytes } from '../base/bytes';
import { SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { InputRange } from '../input/batch-reader';
import { InputQueue } from '../input/sources/input-queue';
import type { Listed } from '../input/sources/list';
import { type LaterFiles, SplitReader } from '../input/split-reader';
import type { Platform } from '../platform/platform';
import type { Ticket, Turns } from './turns';

/** The threads fall idle after the last group, which only so many files in a row repay. */
export const LEAST_SMALL_FILES = 32;
/** One thread reads about as fast as another sorts. */
export const LEAST_THREADS = 3;
const MOST_FILES_IN_GROUP = 512;
/** Decoding may make a group's text this many times its stored size. */
const MOST_GROWTH = 2;

export interface FileGroup extends LaterFiles {
  /** As stored. */
  length: number;
  /** Its position is the number of bytes of the job's records before the group, or NaN once a group was given back. */
  ticket: Omit<Ticket, 'file'>;
}

export function isSmallFile({ kind, bytes }: Listed, splitBytes: number): boolean {
  return kind === 'file' && bytes <= splitBytes;
}

/** Deals out the files that are small, up to the first that is not. A group holds about `splitBytes()`. */
export function* groupsOf(
  files: LaterFiles,
  state: ArrayBufferLike,
  mostBytes: number,
  splitBytes: () => number,
): Generator<FileGroup> {
  const { listed } = files;
  for (let from = 0, to = 0, number = 0; ; from = to, number++) {
    let length = 0;
    const end = Math.min(listed.length, from + MOST_FILES_IN_GROUP);
    while (
      to < end &&
      isSmallFile(listed[to], mostBytes) &&
      (length === 0 || length + listed[to].bytes <= splitBytes())
    )
      length += listed[to++].bytes;
    if (to === from) return;
    yield { ...files, listed: listed.slice(from, to), length, ticket: { state, number } };
  }
}

/** Replaces the content of `into` with a group's records. Their one range is empty if it, or one before it, is given back. */
export async function readGroup(
  group: FileGroup,
  into: Bytes,
  { platform, turns, reading }: { platform: Platform; turns: Turns; reading: InputSchema },
): Promise<{ ranges: InputRange[]; offset: number }> {
  const ranges = await readPlainFiles(group, into, reading, platform);
  const offset = await turns.take(group.ticket, () => (ranges.length > 0 ? into.length : NaN));
  if (ranges.length > 0 && offset >= 0) return { ranges, offset };
  return { ranges: [{ from: 0, to: 0, newline: LF }], offset: 0 };
}

/** Files that do not fit, have rows to set aside or have a fault give no ranges. The job's own reader must meet those. */
async function readPlainFiles(
  { listed, length, settings, first, preamble, trailer }: FileGroup,
  into: Bytes,
  reading: InputSchema,
  platform: Platform,
): Promise<InputRange[]> {
  const queue = Object.assign(new InputQueue(listed, { ...settings, platform }), { first });
  const reader = Object.assign(new SplitReader(reading, queue), { preamble, trailer });
  try {
    const ranges = await reader.nextSplit(into, MOST_GROWTH * length);
    return reader.hasEnded && reader.strayRows.length === 0 ? ranges : [];
  } catch (error) {
    if (error instanceof SortError) return [];
    throw error;
  } finally {
    reader.close();
  }
}
