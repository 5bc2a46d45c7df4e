// Threads read a large file themselves, a block each. Only the search for a block's last whole record is done in turn.
import type { Bytes } from '../base/bytes';
import type { InputRange } from '../input/batch-reader';
import { changedWhileRead } from '../input/sources/source';
import type { FileStretch } from '../input/split-reader';
import type { Files } from '../platform/files';
import type { Format } from '../records/formats/format';
import { positionOf, startTickets, type Ticket, type Turns } from './turns';

/** A block takes over so much of a record that began before it. A longer one is left to the coordinating thread. */
const CARRY_BYTES = 2 ** 16;
/** The threads fall idle at a stretch's end, which only a long one repays. */
const LEAST_BLOCKS = 8;

export interface Block extends FileStretch {
  ticket: Ticket;
  /** How many bytes of the job's records lie before `from`. */
  offset: number;
}

/** Deals out a stretch of a file as blocks. */
export class BlockDealer {
  private readonly state: ArrayBufferLike;
  private from: number;
  private number = 0;

  constructor(
    private readonly stretch: FileStretch,
    private readonly offset: number,
    threads: Parameters<typeof startTickets>[0],
  ) {
    this.from = stretch.from;
    this.state = startTickets(threads, stretch.from);
  }

  static suits({ from, to }: FileStretch, blockBytes: number): boolean {
    return blockBytes >= CARRY_BYTES && to - from > LEAST_BLOCKS * blockBytes;
  }

  /** How many bytes of the stretch the blocks held. Final once they have all been read. */
  get taken(): number {
    return positionOf(this.state) - this.stretch.from;
  }

  /** Undefined near the end, where the input may have a trailer or lack its last line end. */
  next(blockBytes: number): Block | undefined {
    const { stretch, from, state } = this;
    const to = from + Math.max(blockBytes, CARRY_BYTES);
    if (to >= stretch.to) return undefined;
    this.from = to;
    const ticket = { file: stretch.file, state, number: this.number++ };
    return { ...stretch, from, to, ticket, offset: this.offset + from - stretch.from };
  }
}

/**
 * Replaces the content of `into` with the records that end in a block. Their range is empty if there are none, or if the
 * first began too far back. `offset` is that of the first byte of `into`.
 */
export async function readBlock(
  block: Block,
  into: Bytes,
  { files, turns, format }: { files: Files; turns: Turns; format: Format },
): Promise<{ range: InputRange; offset: number }> {
  const { file, from, to, newline, log } = block;
  const start = CARRY_BYTES + 1;
  const range = { from: start, to: start, newline, log };
  const read = (at: number, length: number, position: number): void => {
    if (files.read(file, into.buffer, at, length, position) < length) throw changedWhileRead(file.name);
  };
  // Positions in a file are doubles, and a length that was one would slow every loop that takes a buffer's length.
  const size = (to - from) | 0;
  into.length = 0;
  into.reserve(start + size);
  read(start, size, from);
  into.length = start + size;
  await turns.take(block.ticket, (position) => {
    if (from - position > CARRY_BYTES) return 0;
    const carry = (from - position) | 0;
    range.from -= carry;
    read(range.from, carry, position);
    // For a scanner that looks back to the start of its line.
    into.buffer[range.from - 1] = newline;
    range.to = format.cut(into, range.from, into.length, newline);
    return range.to - range.from;
  });
  into.length = range.to;
  return { range, offset: block.offset - start };
}
