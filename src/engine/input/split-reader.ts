import { LF } from '../base/ascii';
import { Bytes, Column, decodeLatin1 } from '../base/bytes';
import type { Place } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import { MAX_RECORD_BYTES } from '../base/limits';
import type { OpenFile } from '../platform/files';
import { createFormat } from '../records/formats/create-format';
import type { ByteRange, Format } from '../records/formats/format';
import { filledLines } from '../records/formats/lines';
import { type InputRange, placeIn } from './batch-reader';
import { JsonWrapper } from './json-wrapper';
import { LogFollower } from './log-follower';
import { hasPreamble, takePreamble, withLineEnds } from './preamble';
import type { FirstInput, InputQueue } from './sources/input-queue';
import type { InputFile, Listed } from './sources/list';
import { checkLineEnds, type OpenSettings, type TextInput } from './sources/text-input';

/** With this much read and no record's end in sight, one is too long. The margin lets a format see past the end. */
const GIVE_UP_BYTES = MAX_RECORD_BYTES + 2 ** 16;

/** Outgrown shared buffers are freed late, and untouched memory costs nothing, so a record this long gets all the room. */
const LONG_RECORD_BYTES = 2 ** 21;

const NO_PREAMBLE = new Uint8Array(0);

/** The rest of a file, from the start of a record on, which can be read as it is stored. */
export interface FileStretch extends ByteRange {
  file: OpenFile;
}

/** Some files after a job's first, with all that it takes to read them. Plain data: it goes to a worker. */
export interface LaterFiles {
  listed: Listed[];
  settings: Omit<OpenSettings, 'platform' | 'signal'>;
  first: FirstInput;
  preamble: Uint8Array;
  trailer: Uint8Array;
}

/** A job's inputs, opened and guessed. It cuts files, gzip, standard input and decoded text into splits of whole records. */
export class SplitReader {
  /** Folders expanded. */
  readonly files: InputFile[];
  /** Title rows of later files, without line ends. Complete once the last split has been read. */
  readonly strayRows: { bytes: Uint8Array; place: Place }[] = [];
  /** The title rows and header that start each output file: UTF-8, ended with `reading.eol`, without a BOM. */
  preamble: Uint8Array = NO_PREAMBLE;
  /** The text after the first input's last record, which ends each output file. Known once the last split has been read. */
  trailer: Uint8Array = NO_PREAMBLE;
  /** How much of `files`' stored bytes the splits so far cover. */
  bytesRead = 0;

  /** That of the current input. */
  private format: Format;
  private log?: LogFollower;
  private readonly wrapper?: JsonWrapper;
  /** The stored bytes of the inputs that are read to their end. */
  private bytesDone = 0;
  /** The input at the head of the queue, once its preamble is taken, and the place of its first range until that is cut. */
  private current?: TextInput;
  private start?: Place;

  constructor(
    readonly reading: InputSchema,
    private readonly queue: InputQueue,
  ) {
    this.files = queue.listed.map(({ name, bytes }) => ({ name, bytes }));
    this.format = createFormat(reading);
    if (reading.format === 'json') this.wrapper = new JsonWrapper(reading);
  }

  static async open(reading: InputSchema, queue: InputQueue): Promise<SplitReader> {
    const reader = new SplitReader(reading, queue);
    await reader.advance();
    return reader;
  }

  /** Some of the bytes that the next split starts with. */
  get head(): Uint8Array {
    return this.current?.text.ahead ?? new Uint8Array(0);
  }

  /** What is left of the current input, if other threads may read that for themselves. They report back through `skip`. */
  get stretch(): FileStretch | undefined {
    const { current, log } = this;
    if (!current || this.start || (log && !log.steadyContext)) return undefined;
    const { text, stored, listed, newline } = current;
    if (text !== stored || !stored.cursor || listed.kind !== 'file' || newline !== LF) return undefined;
    const from = stored.taken - stored.ahead.length;
    return { file: stored.cursor.file, from, to: listed.bytes, newline, log: log?.steadyContext };
  }

  /** Passes the whole records at the start of the `stretch`. */
  skip(bytes: number): void {
    this.current?.stored.skip(bytes);
    this.bytesRead += bytes;
  }

  get hasEnded(): boolean {
    return this.queue.ahead.length === 0 && this.queue.opened === this.files.length;
  }

  /** The next so many inputs, if other threads may open them. They report back through `skipFiles`. */
  laterFiles(count: number): LaterFiles | undefined {
    const { ahead, first, listed, opened, settings } = this.queue;
    // Each log adds to the job's kinds of stamp, and each document is held against the first.
    if (ahead.length > 0 || !first || this.reading.stamps || this.wrapper) return undefined;
    const { encoding, replacing, formatGiven, zeroTerminated } = settings;
    return {
      listed: listed.slice(opened, opened + count),
      settings: { encoding, replacing, formatGiven, zeroTerminated },
      first: { empty: false, encoding: first.encoding, bom: first.bom, listed: { name: first.listed.name, bytes: 0 } },
      preamble: this.preamble.slice(),
      trailer: this.trailer,
    };
  }

  skipFiles(count: number): void {
    for (; count > 0; count--) this.bytesDone += this.files[this.queue.opened++].bytes;
    this.bytesRead = this.bytesDone;
  }

  /**
   * Replaces the content of `into` with about `splitBytes` of whole records (at least one, however long), from as many
   * inputs as it takes. BOMs and preambles are left out. No ranges means the end. `stops` is asked after each input.
   */
  async nextSplit(into: Bytes, splitBytes: number, stops?: () => boolean): Promise<InputRange[]> {
    const ranges: InputRange[] = [];
    const size = Math.max(splitBytes, 1);
    into.length = 0;
    while (into.length < size) {
      const input = this.current ?? (await this.advance());
      if (!input) break;
      const from = into.length;
      const { index } = this.queue.ahead[0];
      const ended = await this.readRecords(input, into, size - from);
      if (ended) this.takeTrailer(input, into, from);
      if (into.length > from) {
        checkLineEnds(input, into.buffer.subarray(from, into.length));
        const range = { from, to: into.length, newline: input.newline, start: this.start };
        ranges.push({ ...range, log: this.log?.pass(into, range) });
        this.start = undefined;
      }
      const { stored } = input;
      this.bytesRead = Math.max(this.bytesRead, this.bytesDone + stored.taken - stored.ahead.length);
      if (!ended) break;
      this.files[index].bytes = stored.taken;
      this.bytesDone += stored.taken;
      this.queue.ahead.shift();
      this.current = undefined;
      if (ranges.length > 0 && stops?.()) break;
    }
    return ranges;
  }

  close(): void {
    this.queue.close();
    this.current = undefined;
  }

  private async advance(): Promise<TextInput | undefined> {
    const { queue } = this;
    if (queue.ahead.length === 0 && !(await queue.openNext())) return undefined;
    const { input } = queue.ahead[0];
    const { reading } = this;
    if (reading.stamps) {
      this.log = await LogFollower.open(input, reading, reading.stamps);
      this.format = createFormat({ ...reading, stamps: this.log.layouts });
    }
    const passed = await this.passPreamble(input);
    const start = { input: input.listed.name, line: input.firstLine };
    this.start = placeIn(passed, { from: 0, to: passed.length, newline: input.newline, start }, passed.length);
    return (this.current = input);
  }

  private async passPreamble(input: TextInput): Promise<Uint8Array> {
    if (!this.wrapper && !hasPreamble(this.reading)) return NO_PREAMBLE;
    const { bytes, titles } = this.wrapper
      ? { bytes: await this.wrapper.takeHead(input), titles: [] }
      : await takePreamble(input, this.reading, this.preamble);
    if (input === this.queue.first) this.preamble = withLineEnds(bytes, input, this.reading);
    else this.strayRows.push(...titles);
    return bytes;
  }

  /** Takes the trailer off an input's last bytes. A later input's is set aside, unless it is the first one's again. */
  private takeTrailer(input: TextInput, into: Bytes, from: number): void {
    const end = this.format.recordsEnd?.(into, from, into.length, input.newline) ?? into.length;
    const trailer = into.buffer.slice(end, into.length);
    into.length = end;
    this.wrapper?.checkTrailer(input, trailer);
    if (input === this.queue.first) this.trailer = trailer;
    else if (!this.wrapper && decodeLatin1(trailer) !== decodeLatin1(this.trailer)) {
      const rows = new Column(Bytes.from(trailer));
      filledLines.scan(rows, 0, trailer.length, input.newline);
      const place = { input: input.listed.name, line: input.firstLine };
      for (let row = 0; row < rows.count; row++) this.strayRows.push({ bytes: rows.at(row), place });
    }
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
