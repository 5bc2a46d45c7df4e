// Two ways to a block's lines. Both cut as Hadoop does: a line belongs to the block that holds the line end before it.
import { text } from 'node:stream/consumers';
import { type Platform, SortError } from '../../engine';
import type { OpenFile } from '../../engine/port';
import { Bytes, LF, newlineOf, SPACE, startsWith } from '../../engine/stages';
import { CUT_LINE_BYTES, fileOf, type Plan, tasksReadFiles } from '../plan';
import { appendBase64, wholeLines } from '../wire';

const GROUP_BYTES = 2 ** 20;
const SEARCH_BYTES = 2 ** 14;
const UTF8_BOM = Buffer.from('\ufeff');

/** Consecutive lines of one block, each with its line end. `bytes` is valid until the next group is asked for. */
export interface BlockLines {
  block: number;
  bytes: Buffer;
}

export function readBlockLines(
  input: AsyncIterable<Buffer>,
  plan: Plan,
  platform: Platform,
): AsyncGenerator<BlockLines> {
  return tasksReadFiles(plan) ? fromFiles(input, plan, platform) : fromSpark(input, plan);
}

const bufferOf = ({ buffer, length }: Bytes): Buffer => Buffer.from(buffer.buffer, 0, length);

/** Puts Spark's lines back together. */
async function* fromSpark(input: AsyncIterable<Buffer>, { reading }: Plan): AsyncGenerator<BlockLines> {
  const group = new Bytes();
  const newline = newlineOf(reading);
  let current = -1;
  for await (const lines of wholeLines(input)) {
    for (let at = 0, end; at < lines.length; at = end + 1) {
      const gap = lines.indexOf(SPACE, at);
      end = lines.indexOf(LF, at);
      const block = Number.parseInt(lines.toString('latin1', at, gap), 10);
      if (gap < 0 || gap > end || Number.isNaN(block))
        throw new SortError('internal', 'Spark read a file that is not among the inputs.');
      if (group.length > 0 && (block !== current || group.length >= GROUP_BYTES)) {
        yield { block: current, bytes: bufferOf(group) };
        group.length = 0;
      }
      current = block;
      appendBase64(lines.toString('latin1', gap + 1, end), group);
      group.buffer[group.length++] = newline;
    }
  }
  if (group.length > 0) yield { block: current, bytes: bufferOf(group) };
}

/** Reads the blocks that Spark names, which spares the JVM all work on single lines. */
async function* fromFiles(input: AsyncIterable<Buffer>, plan: Plan, { files }: Platform): AsyncGenerator<BlockLines> {
  const [first, last] = (await text(input)).split(' ').map(Number);
  const newline = newlineOf(plan.reading);
  const group = new Bytes();

  /** Adds to the group what follows it at `start`, up to the first line end or `most` bytes. Returns whether it found one. */
  function finishLine(file: OpenFile, start: number, most: number): boolean {
    for (const end = group.length + most; group.length < end;) {
      const from = group.length;
      if (read(file, start, Math.min(SEARCH_BYTES, end - from)) === 0) break;
      const found = bufferOf(group).indexOf(newline, from);
      if (found >= 0) return (group.length = found + 1) > 0;
    }
    return false;
  }

  function read(file: OpenFile, start: number, length: number): number {
    group.reserve(length + 1);
    const got = files.read(file, group.buffer, group.length, length, start + group.length);
    group.length += got;
    return got;
  }

  for (let block = first; block < last; block++) {
    const { location, firstBlock } = plan.files[fileOf(plan, block)];
    const file = files.open(location!);
    try {
      let at = (block - firstBlock) * plan.splitBytes;
      const end = at + plan.splitBytes;
      group.length = 0;
      if (at > 0 && !finishLine(file, at, plan.splitBytes)) continue;
      for (at += group.length; at <= end;) {
        group.length = 0;
        read(file, at, Math.min(GROUP_BYTES, end - at));
        const isEnded = finishLine(file, at, CUT_LINE_BYTES);
        const skipped = at === 0 && startsWith(group.content(), UTF8_BOM) ? UTF8_BOM.length : 0;
        at = isEnded ? at + group.length : Infinity;
        if (group.length === skipped) break;
        if (group.buffer[group.length - 1] !== newline) group.buffer[group.length++] = newline;
        yield { block, bytes: bufferOf(group).subarray(skipped) };
      }
    } finally {
      files.close(file);
    }
  }
}
