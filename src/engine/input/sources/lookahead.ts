import { copyBytes } from '../../base/bytes';
import type { Source } from '../../platform/files';

/** A source whose next bytes can be looked at, and whose last ones can be put back. */
export class Lookahead implements Source {
  private held: Uint8Array = new Uint8Array(0);
  private used = 0;
  private drained = false;
  /** The bytes taken from the source so far. */
  taken = 0;

  constructor(private readonly source: Source) {}

  /** The bytes that were taken from the source and are still to be read. */
  get ahead(): Uint8Array {
    return this.held.subarray(this.used);
  }

  /** Whether `ahead` is known to be all that is left. */
  get seesEnd(): boolean {
    return this.drained;
  }

  /** `ahead`, once it holds `length` bytes or all that is left. */
  async peek(length: number): Promise<Uint8Array> {
    const { ahead } = this;
    if (ahead.length >= length || this.drained) return ahead;
    const grown = new Uint8Array(length);
    grown.set(ahead);
    const count = await this.take(grown, ahead.length, length - ahead.length);
    this.used = 0;
    return (this.held = grown.subarray(0, ahead.length + count));
  }

  get cursor(): Source['cursor'] {
    return this.source.cursor;
  }

  /** Drops bytes that `peek` showed. With a `cursor`, any number. */
  skip(length: number): void {
    const unseen = Math.max(length - this.ahead.length, 0);
    this.used += length - unseen;
    this.taken += unseen;
    if (this.cursor) this.cursor.position += unseen;
  }

  async read(into: Uint8Array, at: number, length: number): Promise<number> {
    const count = Math.min(length, this.held.length - this.used);
    copyBytes(this.held, this.used, this.used + count, into, at);
    this.used += count;
    if (count === length || this.drained) return count;
    this.held = new Uint8Array(0);
    this.used = 0;
    return count + (await this.take(into, at + count, length - count));
  }

  /** Puts back `tail`, the last bytes read since the last `peek` or `unread`. */
  unread(tail: Uint8Array): void {
    if (tail.length <= this.used) {
      this.used -= tail.length;
      return;
    }
    this.held = tail.slice();
    this.used = 0;
  }

  close(): void {
    this.source.close();
  }

  private async take(into: Uint8Array, at: number, length: number): Promise<number> {
    const count = await this.source.read(into, at, length);
    this.taken += count;
    this.drained = count < length;
    return count;
  }
}
