import { COMMA, DOT, skipDigits, SPACE, TAB } from '../../../base/ascii';
import type { ValueFormat } from '../../../base/value-format';
import { ignoringPadding, type KeyType, oneAtATime, type ValueEncoder } from '../key-type';
import { decimalsWith, NO_POINT, writeInfinity } from './decimal';
import { MINUS_INFINITY, PLUS_INFINITY, Respeller } from './respeller';

export const number: KeyType = (spelling) => {
  const encodeRun = decimalsWith(pointOf(spelling));
  const writePlain = oneAtATime(encodeRun);
  const writeRespelled = oneAtATime(decimalsWith(DOT));
  const respeller = new Respeller(spelling);
  const writeAnySpelling: ValueEncoder = (source, start, end, key) => {
    if (writePlain(source, start, end, key)) return true;
    const plain = respeller.respell(source.buffer, start, end);
    if (plain === PLUS_INFINITY || plain === MINUS_INFINITY) return writeInfinity(plain === MINUS_INFINITY, key);
    return plain !== undefined && writeRespelled(plain, 0, plain.length, key);
  };
  const writeUnusual = ignoringPadding(spelling.labelled ? ignoringLabel(writeAnySpelling) : writeAnySpelling);
  const encode: ValueEncoder = (source, start, end, key) =>
    writePlain(source, start, end, key) || writeUnusual(source, start, end, key);
  return Object.assign(encode, { encodeRun });
};

/** The byte that a plain number may have for its decimal mark. */
export function pointOf({ decimal }: ValueFormat): number {
  return decimal === 'either' ? NO_POINT : decimal === ',' ? COMMA : DOT;
}

/** Reads the first word, unless three digits follow it: `1 234 kg` may well be one number. */
function ignoringLabel(encode: ValueEncoder): ValueEncoder {
  return (source, start, end, key) => {
    const bytes = source.buffer;
    let cut = start;
    while (cut < end && bytes[cut] !== SPACE && bytes[cut] !== TAB) cut++;
    const grouped = bytes[cut] === SPACE && skipDigits(bytes, cut + 1, end) === cut + 4;
    return (cut < end && !grouped && encode(source, start, cut, key)) || encode(source, start, end, key);
  };
}
