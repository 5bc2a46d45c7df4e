import { decodeUtf8 } from '../base/bytes';
import type { Format } from '../records/formats/format';
import { BatchReader } from './batch-reader';
import type { TextInput } from './sources/text-input';

/** The first bytes of an input, which stay unread. */
export class Head {
  private constructor(
    readonly input: TextInput,
    readonly bytes: Uint8Array,
    /** Whether they are the whole input. */
    readonly whole: boolean,
  ) {}

  static async of(input: TextInput, length: number): Promise<Head> {
    const ahead = await input.text.peek(length);
    return new Head(input, ahead.subarray(0, length), input.text.seesEnd && ahead.length <= length);
  }

  /** The lines among some of its bytes, blank ones aside. */
  lines(from: number, to: number): string[] {
    const lines = decodeUtf8(this.bytes.subarray(from, to)).split(/[\r\n]+/);
    return lines.filter((line) => line.trim());
  }

  /** Reads its whole records, from byte `from` on, and at most `limit` bytes of them. */
  read(format: Format, from = 0, limit = Infinity): BatchReader {
    const { newline, listed, firstLine } = this.input;
    const reader = new BatchReader(format);
    const { bytes } = reader.batch.records;
    bytes.append(this.bytes.subarray(0, from + limit));
    const { length } = bytes;
    const to =
      this.whole && length === this.bytes.length
        ? (format.recordsEnd?.(bytes, from, length, newline) ?? length)
        : format.cut(bytes, from, length, newline);
    reader.scan([{ from: 0, to, newline, start: { input: listed.name, line: firstLine } }], [{ from, to, newline }]);
    return reader;
  }

  /** At least `count` of its records, if it has so many, without scanning all of it. */
  readFirst(format: Format, from: number, count: number): BatchReader {
    for (let limit = 4096; ; limit *= 4) {
      const reader = this.read(format, from, limit);
      if (reader.batch.records.count >= count || from + limit >= this.bytes.length) return reader;
    }
  }
}
