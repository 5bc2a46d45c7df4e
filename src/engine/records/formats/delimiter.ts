import { type Bytes, encodeUtf8 } from '../../base/bytes';
import { findByte } from '../../base/search';
import { type FieldLocator, prepareValues } from './format';

/** The text between cells, of any length. */
export class Delimiter {
  readonly first: number;
  readonly length: number;
  private readonly bytes: Uint8Array;

  constructor(text: string) {
    this.bytes = encodeUtf8(text);
    this.first = this.bytes[0];
    this.length = this.bytes.length;
  }

  /** Whether it starts at `at`, and lies within `end`. */
  isAt(buffer: Uint8Array, at: number, end: number): boolean {
    if (buffer[at] !== this.first || at + this.length > end) return false;
    for (let i = 1; i < this.length; i++) if (buffer[at + i] !== this.bytes[i]) return false;
    return true;
  }

  /** Where the next one starts, or `end`. */
  find({ buffer, view }: Bytes, at: number, end: number): number {
    at = findByte(view, at, end, this.first);
    if (this.length === 1) return at;
    while (at < end && !this.isAt(buffer, at, end)) at = findByte(view, at + 1, end, this.first);
    return at;
  }

  /** The cells in a line, if nothing quotes a delimiter. */
  width(bytes: Bytes, start: number, end: number): number {
    let cells = 1;
    for (let at = start; (at = this.find(bytes, at, end)) < end; at += this.length) cells++;
    return cells;
  }

  /** Finds what stands between two delimiters, blanks and quotes included. */
  locator(position: number): FieldLocator {
    return (records, values) => {
      prepareValues(records, values);
      for (let i = 0; i < records.count; i++) {
        const end = records.end[i];
        let start = records.start[i];
        for (let cell = 1; cell < position && start < end; cell++) {
          start = Math.min(this.find(records.bytes, start, end) + this.length, end);
        }
        values.start[i] = start;
        values.end[i] = this.find(records.bytes, start, end);
      }
    };
  }
}
