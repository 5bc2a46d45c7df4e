import { isUtf8 } from 'node:buffer';
import { Bytes } from '../bytes';
import type { Spelling } from '../reading';
import { splitAmount } from './amount';
import { COMMA, DOT, skipDigits, SPACE, TAB } from './ascii';
import { NO_POINT, writeDecimal } from './decimal';
import type { KeyEncoder, KeyType } from './key-type';
import { readNumeral } from './numeral';
import { ignoringPadding } from './padding';

export const number: KeyType = (spelling) => {
  const point = pointOf(spelling);
  const writeAnySpelling: KeyEncoder = (source, start, end, key) => {
    if (writeDecimal(source, start, end, key, point)) return true;
    const plain = respellBytes(source, start, end, spelling);
    return plain !== undefined && writeDecimal(plain, 0, plain.length, key, DOT);
  };
  const writeUnusual = ignoringPadding(spelling.labelled ? ignoringLabel(writeAnySpelling) : writeAnySpelling);
  return (source, start, end, key) =>
    writeDecimal(source, start, end, key, point) || writeUnusual(source, start, end, key);
};

/** The byte that `writeDecimal` may take for the decimal mark. */
export function pointOf({ decimal }: Spelling): number {
  return decimal === 'either' ? NO_POINT : decimal === ',' ? COMMA : DOT;
}

/** Reads the first word, unless three digits follow it: `1 234 kg` may well be one number. */
function ignoringLabel(encode: KeyEncoder): KeyEncoder {
  return (source, start, end, key) => {
    const bytes = source.buffer;
    let cut = start;
    while (cut < end && bytes[cut] !== SPACE && bytes[cut] !== TAB) cut++;
    const grouped = bytes[cut] === SPACE && skipDigits(bytes, cut + 1, end) === cut + 4;
    return (cut < end && !grouped && encode(source, start, cut, key)) || encode(source, start, end, key);
  };
}

/** A number in any spelling, as JavaScript spells it (`-1234.5e2`), or undefined if it is unreadable. */
function respellNumber(text: string, spelling: Spelling): string | undefined {
  const amount = splitAmount(text);
  if (!amount || (spelling.plain && !amount.plain)) return undefined;
  const digits = readNumeral(amount.numeral, spelling.decimal);
  return digits && `${amount.negative ? '-' : ''}${digits}${amount.exponent}`;
}

const respelled = new Bytes();

/** `respellNumber` on bytes. The result is overwritten by the next call. */
export function respellBytes(source: Bytes, start: number, end: number, spelling: Spelling): Bytes | undefined {
  const value = source.buffer.subarray(start, end);
  const plain = respellNumber(value.toString(isUtf8(value) ? 'utf8' : 'latin1'), spelling);
  if (plain === undefined) return undefined;
  respelled.length = 0;
  respelled.reserve(plain.length);
  respelled.length = respelled.buffer.write(plain);
  return respelled;
}
