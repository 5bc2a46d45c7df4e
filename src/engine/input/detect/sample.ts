import { LF } from '../../base/ascii';
import { Column, decodeLatin1, decodeUtf8 } from '../../base/bytes';
import type { InputSchema } from '../../base/input-schema';
import type { Field } from '../../base/key';
import { MAX_RECORD_BYTES } from '../../base/limits';
import type { Format } from '../../records/formats/format';
import { KeyEncoder } from '../../records/keys/key-encoder';
import { Batch } from '../../records/sort/batch';
import type { BatchReader } from '../batch-reader';
import { Head } from '../head';
import { commentsEnd } from '../preamble';
import type { InputQueue } from '../sources/input-queue';
import type { TextInput } from '../sources/text-input';

/** A guess looks into this many inputs at most. */
const MAX_INPUTS = 64;
const GLIMPSE_BYTES = 4096;
const LONG_COMMENTS = ['##', '# ', '#\t', '#!', '#\n', '#\r', '@HD\t', '@SQ\t', '@RG\t', '@PG\t', '@CO\t'];

/** The start of a job's input: that of the first file and, where that is short, of the ones after it. */
export class Sample {
  private knownLines?: string[];

  private constructor(
    readonly heads: readonly Head[],
    /** Whether there is nothing more to look at. */
    readonly whole: boolean,
  ) {}

  static async take(queue: InputQueue, length: number): Promise<Sample> {
    const heads: Head[] = [];
    for (let left = length; left > 0 && heads.length < MAX_INPUTS;) {
      if (heads.length === queue.ahead.length && !(await queue.openNext())) return new Sample(heads, true);
      const head = await headBelowComments(queue.ahead[heads.length].input, left);
      heads.push(head);
      left = head.whole ? left - head.bytes.length : 0;
    }
    return new Sample(heads, false);
  }

  /** Adds the first few lines of the inputs that it did not reach, apart from those that can be read only once. */
  async withLaterInputs(queue: InputQueue): Promise<Sample> {
    const heads = [...this.heads];
    const next = queue.ahead[heads.length - 1].index + 1;
    for (const listed of queue.listed.slice(next, next + MAX_INPUTS)) {
      if (listed.kind === 'pipe' || listed.kind === 'stdin') continue;
      const input = await queue.open(listed);
      heads.push(await Head.of(input, GLIMPSE_BYTES).finally(() => input.text.close()));
    }
    return new Sample(heads, this.whole);
  }

  /** The first input with two lines to compare, else the longest. */
  telling(): Head | undefined {
    const twoLines = this.heads.find(({ bytes }) => /\S[ \t]*[\r\n]\s*\S/.test(decodeLatin1(bytes.subarray(0, 4096))));
    return twoLines ?? this.heads.toSorted((a, b) => b.bytes.length - a.bytes.length).at(0);
  }

  /** The lines of its first few thousand bytes, blank ones aside. */
  get lines(): string[] {
    if (this.knownLines) return this.knownLines;
    const lines: string[] = (this.knownLines = []);
    for (const { bytes, whole } of this.heads) {
      let length = 4096;
      if (bytes.indexOf(LF) > length / 8) length = bytes.length;
      const own = decodeUtf8(bytes.subarray(0, length)).split(/\r\n?|\n/, 2000);
      if (own.length > 1 && (!whole || length < bytes.length)) own.pop();
      lines.push(...own.filter((line) => line.trim() !== ''));
      if (lines.length >= 50) break;
    }
    return lines;
  }
}

/** The comments above a genome table can run to megabytes, and do not count against its sample. */
async function headBelowComments(input: TextInput, length: number): Promise<Head> {
  for (let wanted = length; ; wanted *= 4) {
    const head = await Head.of(input, wanted);
    const top = commentsEnd(head, 0, LONG_COMMENTS);
    if (head.whole || top + length / 2 <= wanted || top > MAX_RECORD_BYTES) return head;
  }
}

/** A sample cut into records. */
export class SampleRecords {
  private readonly parts: { reader: BatchReader; records: Column }[];

  /** `starts` says where each head's records start. */
  constructor(
    sample: Sample,
    private readonly format: Format,
    starts: number[] = [],
  ) {
    this.parts = sample.heads
      .map((head, i) => head.read(format, starts.at(i)))
      .map((reader) => ({ reader, records: reader.batch.records }));
  }

  /** Leaves out each input's first record where `isOdd` says so. */
  dropFirst(isOdd: (record: string) => boolean): void {
    for (const { records } of this.parts) {
      if (records.count < 2 || !isOdd(records.text(0))) continue;
      records.start = records.start.subarray(1);
      records.end = records.end.subarray(1);
      records.count--;
    }
  }

  get count(): number {
    return this.parts.reduce((sum, { records }) => sum + records.count, 0);
  }

  /** A field's values: all of them, or `most` at even steps. */
  values(field: Field, most = Infinity): string[] {
    const step = this.stepFor(most);
    const locate = this.format.locator(field);
    const texts: string[] = [];
    for (const { reader, records } of this.parts) {
      const chosen = new Column(records.bytes);
      const values = new Column(records.bytes);
      for (let i = 0; i < records.count; i += step) chosen.push(records.start[i], records.end[i]);
      reader.placing(() => locate(chosen, values));
      for (let i = 0; i < values.count; i++) texts.push(values.start[i] < values.end[i] ? values.text(i) : '');
    }
    return texts;
  }

  /** The records as text: all of them, or `most` at even steps. */
  *texts(most: number): Generator<string> {
    const step = this.stepFor(most);
    for (const { records } of this.parts) {
      for (let i = 0; i < records.count; i += step) yield records.text(i);
    }
  }

  /** The records as text, in the order that the reading's keys give them. */
  sorted(reading: InputSchema): string[] {
    const batch = new Batch();
    for (const { records } of this.parts) batch.records.append(records);
    const encoder = new KeyEncoder(reading, { untied: true });
    encoder.encode(batch);
    const order = encoder.order.sort(batch.keys).subarray(0, batch.records.count);
    return Array.from(order, (index) => batch.records.text(index));
  }

  private stepFor(most: number): number {
    return Math.ceil(this.count / most) || 1;
  }
}
