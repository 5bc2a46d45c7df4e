import type { Spelling } from '../reading';
import { COMMA, DOT, skipDigits, SPACE, TAB } from './ascii';
import { NO_POINT, writeDecimal, writeDecimals } from './decimal';
import type { KeyEncoder, KeyType, RunEncoder } from './key-type';
import { ignoringPadding } from './padding';
import { Respeller } from './respeller';

export const number: KeyType = (spelling) => {
  const point = pointOf(spelling);
  const respeller = new Respeller(spelling);
  const writeAnySpelling: KeyEncoder = (source, start, end, key) => {
    if (writeDecimal(source, start, end, key, point)) return true;
    const plain = respeller.respell(source.buffer, start, end);
    return plain !== undefined && writeDecimal(plain, 0, plain.length, key, DOT);
  };
  const writeUnusual = ignoringPadding(spelling.labelled ? ignoringLabel(writeAnySpelling) : writeAnySpelling);
  const encode: KeyEncoder = (source, start, end, key) =>
    writeDecimal(source, start, end, key, point) || writeUnusual(source, start, end, key);
  const encodeRun: RunEncoder = (values, first, keys) => writeDecimals(values, first, keys, point);
  return Object.assign(encode, { encodeRun });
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
