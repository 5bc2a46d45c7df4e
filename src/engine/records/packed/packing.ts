import { DOT } from '../../base/ascii';
import { decodeLatin1 } from '../../base/bytes';
import type { InputSchema } from '../../base/input-schema';
import { newlineOf } from '../../base/search';
import { pointOf } from '../keys/number/number';
import { SIGN_BIT } from '../sort/radix';

/**
 * How a job packs records that are plain numbers: no blanks or plus sign, all with the same number of decimals, and no zeros
 * in front but to fill one width. Such a record can be spelled again from its value, so one or two words stand for record
 * and key alike. Any other record is stored as text, so a wrong choice here only costs time.
 */
export interface Packing {
  /** Words a record. Two hold 64 bits, the high word first. Words compare unsigned, in the job's direction. */
  width: 1 | 2;
  /** None is negative, so that two words reach 2^64, as hashes and IDs do. */
  unsigned: boolean;
  decimals: number;
  /** The least number of digits before the point: 5 for postal codes such as `02134`, and 1 where none has such zeros. */
  wholeDigits: number;
  /** The byte before the decimals. */
  point: number;
  /** Xored in, they turn a record's first word into its high bits and a second one into its low bits, and back. */
  bias: number;
  lowBias: number;
  onePerLine: boolean;
}

const SAMPLE_BYTES = 2048;
export const MAX_DECIMALS = 18;
const MAX_WHOLE_DIGITS = 20;

/** Chooses by the first bytes of the input. Undefined if records are not their own number keys. */
export function choosePacking(reading: InputSchema, head: Uint8Array): Packing | undefined {
  const { format, keys, comment, delimiter = ',', eol } = reading;
  if (comment !== undefined || (format === 'lines' && reading.delimiter !== undefined)) return undefined;
  const [{ field, type, descending, spelling }] = keys;
  const wholeRecord = field.path === undefined && (field.position ?? 1) === 1;
  if (keys.length > 1 || type !== 'number' || !wholeRecord || newlineOf({ eol }) === 0) return undefined;
  const point = pointOf(spelling);
  const sample = decodeLatin1(head.subarray(0, SAMPLE_BYTES));
  // A number must never pass for two cells.
  const mayHoldDelimiter = /[-\d]/.test(delimiter) || delimiter.charCodeAt(0) === point;
  const isOneColumn = format === 'csv' && !mayHoldDelimiter && !sample.includes(delimiter);
  if (format !== 'numbers' && format !== 'lines' && !isOneColumn) return undefined;
  const fractions = Array.from(sample.matchAll(/\d(?:([.,])(\d+))?\s/g), ([, mark = '', fraction = '']) =>
    mark.charCodeAt(0) === point ? fraction : '',
  );
  const [{ length } = ''] = fractions;
  if (length > MAX_DECIMALS) return undefined;
  const digits = sample.replaceAll(point === DOT ? '.' : ',', '').match(/\d{10,}/g) ?? [];
  const width = digits.some((magnitude) => magnitude.length > 10 || Number(magnitude) > 2 ** 31) ? 2 : 1;
  const unsigned = !sample.includes('-') && digits.some((magnitude) => Number(magnitude) > 2 ** 63);
  const lowBias = descending ? -1 : 0;
  const bias = lowBias ^ (unsigned ? 0 : SIGN_BIT);
  const onePerLine = format !== 'numbers';
  return { width, unsigned, decimals: length, wholeDigits: filledWidth(sample), point, bias, lowBias, onePerLine };
}

/** The width that zeros fill numbers to, if some have them and none is shorter. Else 1. */
function filledWidth(sample: string): number {
  const wholes = Array.from(sample.matchAll(/(?<![\d.,])\d+(?=\D)/g), ([whole]) => whole);
  const width = wholes.find((whole) => whole.startsWith('0'))?.length ?? 1;
  return width <= MAX_WHOLE_DIGITS && wholes.every(({ length }) => length >= width) ? width : 1;
}
