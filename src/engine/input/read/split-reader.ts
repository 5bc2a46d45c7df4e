import type { Bytes } from '../../bytes';
import type { Place } from '../../errors';
import { MAX_RECORD_BYTES } from '../../limits';
import type { Reading } from '../../reading';
import type { Format, Newline } from '../format';
import { createFormat } from '../formats';
import type { InputFile, InputSet, Piece } from '../input-set';
import { countLines, LF } from '../search';
import type { InputQueue } from './input-queue';
import { findSepLine, hasPreamble, takePreamble } from './preamble';
import { checkLineEnds, type TextInput } from './text-input';

/** With this much read and no record's end in sight, one is too long. The margin lets a format see past the end. */
const GIVE_UP_BYTES = MAX_RECORD_BYTES + 2 ** 16;

/** Outgrown shared buffers are freed late, and untouched memory costs nothing, so a record this long gets all the room. */
const LONG_RECORD_BYTES = 2 ** 21;

const NO_PREAMBLE = new Uint8Array(0);

/** The one reader: it cuts every kind of input into splits of whole records. */
export class SplitReader implements InputSet {
  readonly files: InputFile[];
  readonly strayRows: { bytes: Uint8Array; place: Place }[] = [];
  preamble: Uint8Array = NO_PREAMBLE;
  bytesRead = 0;

  private readonly format: Format;
  /** The stored bytes of the inputs that are read to their end. */
  private bytesDone = 0;
  /** The input at the head of the queue, once its preamble is taken, and the line of its first piece until that is cut. */
  private current?: TextInput;
  private firstLine?: number;
  /** A header as an earlier input spelled it, which spares each of many small files a parse. */
  private plainHeader?: Buffer;

  private constructor(
    readonly reading: Reading,
    private readonly queue: InputQueue,
  ) {
    this.files = queue.listed.map(({ name, bytes }) => ({ name, bytes }));
    this.format = createFormat(reading);
  }

  static async open(reading: Reading, queue: InputQueue): Promise<SplitReader> {
    const reader = new SplitReader(reading, queue);
    await reader.advance();
    return reader;
  }

  get head(): Buffer {
    return this.current?.text.ahead ?? Buffer.alloc(0);
  }

  async nextSplit(into: Bytes, splitBytes: number): Promise<Piece[]> {
    const pieces: Piece[] = [];
    const size = Math.max(splitBytes, 1);
    into.length = 0;
    while (into.length < size) {
      if (this.takeSmallFile(into, size - into.length, pieces)) continue;
      const input = this.current ?? (await this.advance());
      if (!input) break;
      const from = into.length;
      const { index } = this.queue.ahead[0];
      const ended = await this.readRecords(input, into, size - from);
      if (into.length > from) {
        checkLineEnds(input, into.buffer.subarray(from, into.length));
        pieces.push({ input: index, from, to: into.length, newline: input.newline, firstLine: this.firstLine });
        this.firstLine = undefined;
      }
      const { stored } = input;
      this.bytesRead = Math.max(this.bytesRead, this.bytesDone + stored.taken - stored.ahead.length);
      if (!ended) break;
      this.files[index].bytes = stored.taken;
      this.bytesDone += stored.taken;
      this.queue.ahead.shift();
      this.current = undefined;
    }
    return pieces;
  }

  close(): void {
    this.queue.close();
    this.current = undefined;
  }

  /** Appends the next input, if it can be read at one go. */
  private takeSmallFile(into: Bytes, room: number, pieces: Piece[]): boolean {
    const file = this.queue.readSmallFile(into, room);
    const preamble = file && this.knownPreamble(into.buffer.subarray(file.from, file.to), LF);
    if (!preamble) return false;
    this.queue.passSmallFile();
    const from = into.length;
    const skipped = file.from + preamble.length - from;
    if (skipped > 0) into.buffer.copyWithin(from, from + skipped, file.to);
    const to = (into.length = file.to - skipped);
    if (to > from) pieces.push({ input: file.index, from, to, newline: LF, firstLine: 1 + countLines(preamble, LF) });
    this.bytesRead = this.bytesDone += file.to - from;
    return true;
  }

  private async advance(): Promise<TextInput | undefined> {
    const { queue } = this;
    if (queue.ahead.length === 0 && !(await queue.openNext())) return undefined;
    const { input } = queue.ahead[0];
    this.firstLine = input.firstLine + countLines(await this.passPreamble(input), input.newline);
    return (this.current = input);
  }

  /** What `head` holds before its records, if that takes no parsing to tell. */
  private knownPreamble(head: Buffer, newline: Newline): Uint8Array | undefined {
    const { reading, plainHeader } = this;
    if (!hasPreamble(reading) || (!reading.columns && !findSepLine(head))) return NO_PREAMBLE;
    const repeated =
      newline === LF && plainHeader?.at(-1) === LF && plainHeader.equals(head.subarray(0, plainHeader.length));
    return repeated ? plainHeader : undefined;
  }

  private async passPreamble(input: TextInput): Promise<Uint8Array> {
    const { text } = input;
    const known = this.knownPreamble(text.ahead, input.newline);
    if (known) {
      text.skip(known.length);
      return known;
    }
    const { bytes, titles } = await takePreamble(input, this.reading);
    if (this.reading.header && titles.length === 0 && text.ahead.length > 0) this.plainHeader = bytes;
    if (input === this.queue.first) this.preamble = bytes;
    else this.strayRows.push(...titles);
    return bytes;
  }

  /** Appends the whole records among the next `wanted` bytes; to an empty split, at least one. True at the input's end. */
  private async readRecords({ text, newline }: TextInput, into: Bytes, wanted: number): Promise<boolean> {
    const from = into.length;
    const cutAt = (to: number): number => this.format.cut(into, from, to, newline);
    let tooFew = from;
    let cut: number;
    for (let count = wanted; ; count = Math.min(into.length, GIVE_UP_BYTES - into.length)) {
      into.reserve(tooFew > LONG_RECORD_BYTES ? GIVE_UP_BYTES - into.length : count);
      const read = await text.read(into.buffer, into.length, count);
      into.length += read;
      if (read < count && tooFew === from) return true;
      cut = cutAt(into.length);
      if (cut > from || from > 0) break;
      if (read < count) return true;
      if (into.length >= GIVE_UP_BYTES) {
        // The scanner refuses these bytes, and the map knows their line. Nothing after them is worth reading.
        this.close();
        return false;
      }
      tooFew = into.length;
    }
    // Doubling may have run far past the first record. A dozen halvings find its end, or come near enough.
    for (let step = 0, enough = into.length; tooFew > from && step < 12 && enough - tooFew > 1; step++) {
      const middle = (tooFew + enough) >>> 1;
      const earlier = cutAt(middle);
      if (earlier > from) [cut, enough] = [earlier, middle];
      else tooFew = middle;
    }
    text.unread(into.buffer.subarray(cut, into.length));
    into.length = cut;
    return false;
  }
}
