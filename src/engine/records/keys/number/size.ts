import { DOT, isLetter, LOWER, MINUS, SPACE, ZERO } from '../../../base/ascii';
import { Bytes, encodeUtf8 } from '../../../base/bytes';
import { ignoringPadding, type KeyType, oneAtATime } from '../key-type';
import { decimalsWith } from './decimal';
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
  const respeller = new Respeller(spelling);
  const product = new Bytes();
  const write = oneAtATime(decimalsWith(DOT));

  return ignoringPadding((source, start, end, key) => {
    const bytes = source.buffer;
    let cut = end;
    while (cut > start && end - cut < MAX_UNIT_LETTERS && isLetter(bytes[cut - 1])) cut--;
    const unit = units.get(packLetters(bytes, cut, end));
    if (cut > start && bytes[cut - 1] === SPACE) cut--;
    if (!unit) return false;
    const plain = respeller.respell(bytes, start, cut);
    const first = plain ? multiply(plain, unit, product) : -1;
    return first >= 0 && write(product, first, product.length, key);
  });
};

/** Long multiplication of a plain number, exact at any length. Returns where the product starts, or -1 if it has a letter. */
function multiply({ buffer, length }: Bytes, { base, power }: Unit, product: Bytes): number {
  // Each power adds at most four digits in front.
  let first = 4 * power;
  product.length = 0;
  product.reserve(first + length);
  const digits = product.buffer;
  for (let i = 0; i < length; i++) if (isLetter((digits[first + i] = buffer[i]))) return -1;
  product.length = first + length;
  if (buffer[0] === MINUS) first++;

  // Two powers a pass keep the carry within 32 bits.
  for (let left = power; left > 0; left -= 2) {
    const factor = left > 1 ? base * base : base;
    for (let i = product.length - 1, carry = 0; i >= first || carry > 0; i--) {
      if (i < first) digits[--first] = ZERO;
      if (digits[i] === DOT) continue;
      const sum = (digits[i] - ZERO) * factor + carry;
      carry = (sum / 10) | 0;
      digits[i] = ZERO + sum - 10 * carry;
    }
  }
  if (buffer[0] === MINUS) digits[--first] = MINUS;
  return first;
}
