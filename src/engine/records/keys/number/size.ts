import { DOT, isDigit, isLetter, LOWER, MINUS, PLUS, SPACE, ZERO } from '../../../base/ascii';
import { Bytes, encodeUtf8 } from '../../../base/bytes';
import { ignoringPadding, type KeyType, oneAtATime, type ValueEncoder } from '../key-type';
import { decimalsWith } from './decimal';
import { pointOf } from './number';
import { Respeller } from './respeller';

/** The longest unit is `bytes`. */
const MAX_UNIT_LETTERS = 5;
const PREFIXES = 'kmgtpezy';

interface Unit {
  base: number;
  power: number;
}

function packLetters(bytes: Uint8Array, start: number, end: number): number {
  let packed = 0;
  for (let i = start; i < end; i++) packed = (packed << 6) | ((bytes[i] | LOWER) & 0x3f);
  return packed;
}

function unitsByName(metric: boolean): Map<number, Unit> {
  const units = new Map<number, Unit>();
  const add = (names: string[], unit: Unit): void => {
    for (const name of names) units.set(packLetters(encodeUtf8(name), 0, name.length), unit);
  };
  add(['', 'b', 'byte', 'bytes'], { base: 1, power: 0 });
  [...PREFIXES].forEach((prefix, index) => {
    add([prefix, `${prefix}i`, `${prefix}ib`], { base: 1024, power: index + 1 });
    add([`${prefix}b`], { base: metric ? 1000 : 1024, power: index + 1 });
  });
  return units;
}

export const size: KeyType = (spelling) => {
  const units = unitsByName(spelling.metric ?? false);
  const point = pointOf(spelling);
  const respeller = new Respeller(spelling);
  const product = { bytes: new Bytes(), write: oneAtATime(decimalsWith(DOT)) };

  return ignoringPadding((source, start, end, key) => {
    const bytes = source.buffer;
    let cut = end;
    while (cut > start && end - cut < MAX_UNIT_LETTERS && isLetter(bytes[cut - 1])) cut--;
    const unit = units.get(packLetters(bytes, cut, end));
    if (cut > start && bytes[cut - 1] === SPACE) cut--;
    if (!unit || cut === start) return false;
    if (writeProduct(bytes, start, cut, point, unit, product, key)) return true;
    const plain = respeller.respell(bytes, start, cut);
    return plain !== undefined && writeProduct(plain.buffer, 0, plain.length, DOT, unit, product, key);
  });
};

/** Encodes a plain number times a unit. Long multiplication, in `product`, keeps it exact at any length. */
function writeProduct(
  bytes: Uint8Array,
  start: number,
  end: number,
  point: number,
  { base, power }: Unit,
  product: { bytes: Bytes; write: ValueEncoder },
  key: Bytes,
): boolean {
  const negative = bytes[start] === MINUS;
  if (negative || bytes[start] === PLUS) start++;
  // Each power adds at most four digits in front, and the sign needs a place.
  let first = 4 * power + 1;
  const last = first + end - start;
  product.bytes.reserve(last);
  const digits = product.bytes.buffer;
  let digitCount = 0;
  for (let i = start; i < end; i++) {
    if (isDigit(bytes[i])) digitCount++;
    else if (bytes[i] !== point) return false;
    digits[first + i - start] = bytes[i] === point ? DOT : bytes[i];
  }
  if (digitCount === 0) return false;

  // Two powers a pass keep the carry within 32 bits.
  for (let left = power; left > 0; left -= 2) {
    const factor = left > 1 ? base * base : base;
    let carry = 0;
    for (let i = last - 1; i >= first || carry > 0; i--) {
      if (i < first) digits[--first] = ZERO;
      if (digits[i] === DOT) continue;
      const sum = (digits[i] - ZERO) * factor + carry;
      carry = (sum / 10) | 0;
      digits[i] = ZERO + sum - 10 * carry;
    }
  }
  if (negative) digits[--first] = MINUS;
  return product.write(product.bytes, first, last, key);
}
