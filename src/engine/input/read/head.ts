import { Bytes, Column } from '../../bytes';
import { type Place, SortError } from '../../errors';
import type { Format } from '../format';
import { countLines } from '../search';
import type { TextInput } from './text-input';

/** The first bytes of an input, which stay unread. */
export class Head {
  private constructor(
    readonly input: TextInput,
    readonly bytes: Buffer,
    /** Whether they are the whole input. */
    readonly whole: boolean,
  ) {}

  static async of(input: TextInput, length: number): Promise<Head> {
    const ahead = await input.text.peek(length);
    return new Head(input, ahead.subarray(0, length), input.text.seesEnd && ahead.length <= length);
  }

  /** Its whole records, from byte `from` on, and at most `limit` bytes of them. */
  records(format: Format, from = 0, limit = Infinity): Column {
    const { newline } = this.input;
    const records = new Column(Bytes.from(this.bytes.subarray(0, from + limit)));
    const { length } = records.bytes;
    const to = this.whole && length === this.bytes.length ? length : format.cut(records.bytes, from, length, newline);
    this.placing(() => format.scan(records, from, to, newline));
    return records;
  }

  /** At least `count` of its records, if it has so many, without scanning all of it. */
  firstRecords(format: Format, from: number, count: number): Column {
    for (let limit = 4096; ; limit *= 4) {
      const records = this.records(format, from, limit);
      if (records.count >= count || from + limit >= this.bytes.length) return records;
    }
  }

  placeOf(offset: number): Place {
    const { listed, firstLine, newline } = this.input;
    return { input: listed.name, line: firstLine + countLines(this.bytes.subarray(0, offset), newline) };
  }

  /** Runs a scanner or a locator on these bytes, and gives its error a file and a line. */
  placing(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof SortError) || error.failure.offset === undefined) throw error;
      throw SortError.from({ ...error.failure, offset: undefined, place: this.placeOf(error.failure.offset) });
    }
  }
}
