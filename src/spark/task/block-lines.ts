import { SortError } from '../../engine';
import { Bytes, isDigit, LF, type Newline, SPACE } from '../../engine/stages';
import { CUT_LINE_BYTES } from '../plan';
import { decode, wholeLines } from '../wire';

const GROUP_BYTES = 2 ** 20;

/** Consecutive lines of one block, each with its line end. `bytes` is valid until the next group is asked for. */
export interface BlockLines {
  block: number;
  bytes: Buffer;
  lines: number;
  /** Whether Spark cut the last line off. */
  cutOff: boolean;
}

/** Puts Spark's lines back together. */
export async function* readBlockLines(input: AsyncIterable<Buffer>, newline: Newline): AsyncGenerator<BlockLines> {
  const text = new Bytes();
  let current = -1;
  let lines = 0;
  let lineBytes = 0;
  const take = (): BlockLines => {
    const group = {
      block: current,
      bytes: Buffer.from(text.buffer.buffer, 0, text.length),
      lines,
      cutOff: lineBytes >= CUT_LINE_BYTES,
    };
    text.length = lines = 0;
    return group;
  };

  /** Returns where it stopped: at the chunk's end, or at a line that belongs in the next group. */
  function fill(chunk: Buffer, at: number): number {
    text.reserve(chunk.length - at);
    while (at < chunk.length && text.length < GROUP_BYTES) {
      let block = 0;
      let next = at;
      while (isDigit(chunk[next])) block = block * 10 + chunk[next++] - 0x30;
      if (chunk[next] !== SPACE) throw new SortError('internal', 'Spark read a file that is not among the inputs.');
      if (block !== current && lines > 0) break;
      current = block;
      const start = text.length;
      at = decode(chunk, next + 1, text);
      while (chunk[at++] !== LF);
      lineBytes = text.length - start;
      text.buffer[text.length++] = newline;
      lines++;
    }
    return at;
  }

  for await (const chunk of wholeLines(input)) {
    for (let at = fill(chunk, 0); at < chunk.length; at = fill(chunk, at)) yield take();
  }
  if (lines > 0) yield take();
}
