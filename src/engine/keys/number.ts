import { isUtf8 } from 'node:buffer';
import { Bytes } from '../bytes';
import type { Spelling } from '../reading';
import { splitAmount } from './amount';
import { COMMA, DOT } from './ascii';
import { NO_POINT, writeDecimal } from './decimal';
import type { KeyType } from './key-type';
import { readNumeral } from './numeral';
import { ignoringPadding } from './padding';

/** A number in any spelling, as JavaScript spells it (`-1234.5e2`), or undefined if it is unreadable. */
export function respellNumber(text: string, spelling: Spelling): string | undefined {
  const amount = splitAmount(text);
  if (!amount || (spelling.plain && (amount.decorated || /[^\d.]|\..*\./.test(amount.numeral)))) return undefined;
  const digits = readNumeral(amount.numeral, spelling.decimal);
  return digits && `${amount.negative ? '-' : ''}${digits}${amount.exponent}`;
}

export const number: KeyType = (spelling) => {
  const point = spelling.decimal === 'either' ? NO_POINT : spelling.decimal === ',' ? COMMA : DOT;
  const writeUnusual = ignoringPadding((source, start, end, key) => {
    if (writeDecimal(source, start, end, key, point)) return true;
    const value = source.buffer.subarray(start, end);
    const plain = respellNumber(value.toString(isUtf8(value) ? 'utf8' : 'latin1'), spelling);
    return plain !== undefined && writeDecimal(Bytes.from(plain), 0, plain.length, key, DOT);
  });
  return (source, start, end, key) =>
    writeDecimal(source, start, end, key, point) || writeUnusual(source, start, end, key);
};
