import { NUMERAL } from './numeral';

/** A number as people and spreadsheets write it, taken apart. */
export interface Amount {
  negative: boolean;
  /** The digits and their separators. */
  numeral: string;
  /** Such as `e-2`, or empty. */
  exponent: string;
  /** It has only a sign, digits, a point and an exponent. */
  plain: boolean;
}

/** Decorated and grouped numbers are short. The bound keeps the patterns' backtracking small. */
const MAX_LENGTH = 1000;

// A list, because any three capitals would make a number of `SKU 123`. 0x80 and 0x96 are Windows-1252's € and dash.
const CODES =
  'AED|ARS|AUD|BDT|BGN|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|ISK|JPY|KES|KRW|MXN|MYR|' +
  'NGN|NOK|NZD|PEN|PHP|PKR|PLN|QAR|RMB|RON|RSD|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR';
const CURRENCY = `(?:[A-Z]{0,3}[$¢-¥\u20a0-\u20c0\u0e3f\uffe5\u0080](?:\\s?(?:US|CA|AU|GB))?|${CODES}|(?:kr|Kr|Fr|Rs|Rp|руб)\\.?|zł|Kč|Ft|lei|円|元)`;
const SIGN = '[-+\u2212\u2013\u0096]';
const AMOUNT = new RegExp(
  `^(?<before>(?:(?:${CURRENCY}|${SIGN}|\\()\\s*){0,3})(?<numeral>${NUMERAL})(?<exponent>[eE][-+]?\\d+)?` +
    `(?<after>(?:\\s*(?:${CURRENCY}|${SIGN}|[%)])){0,3})$`,
);
const NOT_SIGNS = new RegExp(`${CURRENCY}|[%\\s]`, 'g');
/** Whether each way of writing a sign, with `#` for the digits, means negative. */
const SIGNS = new Map([
  ['#', false],
  ['+#', false],
  ['-#', true],
  ['#-', true],
  ['(#)', true],
]);

const INFINITY = new RegExp(`^\\s*(${SIGN})?(?:inf|infinity|∞)\\s*$`, 'i');

/** `Infinity` or `-Infinity`, if the text spells one. */
export function infinityIn(text: string): number | undefined {
  const match = INFINITY.exec(text);
  return match ? (!match[1] || match[1] === '+' ? Infinity : -Infinity) : undefined;
}

export function splitAmount(text: string): Amount | undefined {
  // Right-to-left locales put direction marks around a sign.
  const parts = text.length <= MAX_LENGTH && AMOUNT.exec(text.replace(/[\u200e\u200f]/g, '').trim())?.groups;
  if (!parts) return undefined;
  const { before, numeral, exponent = '', after } = parts;
  const frame = `${before}#${after}`.replace(/[\u2212\u2013\u0096]/g, '-');
  const negative = SIGNS.get(frame.replace(NOT_SIGNS, ''));
  const percent = after.includes('%');
  if (negative === undefined || (percent && exponent)) return undefined;
  return {
    negative,
    numeral,
    exponent: percent ? 'e-2' : exponent,
    plain: /^[-+]?#$/.test(frame) && /^\d*(?:\.\d*)?$/.test(numeral),
  };
}
