import { isDigit, ZERO } from '../../../base/ascii';
import { Bytes, decodeLatin1, decodeUtf8, isUtf8 } from '../../../base/bytes';
import type { ValueFormat } from '../../../base/value-format';
import { infinityIn, splitAmount } from './amount';
import { readNumeral } from './numeral';

const ONE = ZERO + 1;
/** A longer value is not worth remembering. */
const MAX_SHAPE_BYTES = 64;
const MAX_NODES = 1024;

/** The plain forms of the two numbers that have no digits. */
export const PLUS_INFINITY = Bytes.from('inf');
export const MINUS_INFINITY = Bytes.from('-inf');

/**
 * Turns a number in any spelling into a plain one, such as `-1234.5e2`.
 *
 * The patterns that do so take over a microsecond. But their verdict depends only on a value's shape, that is, on all
 * but which digits it has, and a column has few shapes: `$9.99`, `$9,999.99`, `N/A`. So each shape is judged once, and
 * later values only pour their digits into the result.
 */
export class Respeller {
  /** A trie of shapes: 256 links a node, 0 for none. Made when the first unusual value is met. */
  private links: Uint16Array | undefined;
  /** By node: the plain form of a value of that shape, null if it has none, undefined if no value ended there yet. */
  private readonly forms: (Bytes | null | undefined)[] = [undefined];

  constructor(private readonly spelling: ValueFormat) {}

  /** Undefined if it is no number. A later call may overwrite the result. */
  respell(bytes: Uint8Array, start: number, end: number): Bytes | undefined {
    if (end - start > MAX_SHAPE_BYTES) return this.judge(bytes.subarray(start, end)) ?? undefined;
    const node = this.nodeOf(bytes, start, end);
    let form = this.forms[node];
    if (form === undefined) form = this.forms[node] = this.judge(bytes.subarray(start, end));
    if (form === null) return undefined;

    const plain = form.buffer;
    for (let i = start, at = 0; i < end; i++) {
      if (!isDigit(bytes[i])) continue;
      while (!isDigit(plain[at])) at++;
      plain[at++] = bytes[i];
    }
    return form;
  }

  private nodeOf(bytes: Uint8Array, start: number, end: number): number {
    const { forms } = this;
    const links = (this.links ??= new Uint16Array(256 * MAX_NODES));
    if (forms.length + MAX_SHAPE_BYTES > MAX_NODES) {
      links.fill(0);
      forms.length = 1;
    }
    let node = 0;
    let seenDigit = false;
    for (let i = start; i < end; i++) {
      let byte = bytes[i];
      if (isDigit(byte)) {
        // A leading zero is part of the shape: `0,123` is not grouped.
        if (seenDigit || byte !== ZERO) byte = ONE;
        seenDigit = true;
      }
      node = links[256 * node + byte] ||= forms.push(undefined) - 1;
    }
    return node;
  }

  /** The plain form starts with the value's own digits, all of them and in order. */
  private judge(value: Uint8Array): Bytes | null {
    const text = isUtf8(value) ? decodeUtf8(value) : decodeLatin1(value);
    const infinity = this.spelling.finite ? undefined : infinityIn(text);
    if (infinity) return infinity > 0 ? PLUS_INFINITY : MINUS_INFINITY;
    const amount = splitAmount(text);
    if (!amount || (this.spelling.plain && !amount.plain)) return null;
    const digits = readNumeral(amount.numeral, this.spelling.decimal);
    return digits === undefined ? null : Bytes.from(`${amount.negative ? '-' : ''}${digits}${amount.exponent}`);
  }
}
