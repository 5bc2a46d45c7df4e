import { isDigit, ZERO } from '../../../base/ascii';
import { Column } from '../../../base/bytes';
import { sortByBytes } from '../../sort/byte-sort';

/** What follows a text's first units is left to the collator. */
const MAX_UNITS = 16;

/**
 * An order near the collator's, by a radix sort. It weighs each UTF-16 unit by itself, without its case or accent, and so
 * misses what a language says of pairs such as `ch`. With `numeric`, runs of digits go by their value.
 * Starting from it halves the time that 500,000 lines take.
 */
export function roughOrder(texts: string[], locale: string, numeric: boolean, descending: boolean): Int32Array {
  const weights = weigh(texts, locale);
  const keys = new Column();
  const { bytes } = keys;
  for (const text of texts) {
    const length = Math.min(text.length, MAX_UNITS);
    bytes.reserve(6 * length);
    const { view } = bytes;
    let at = bytes.length;
    for (let i = 0, runEnd = 0; i < length; i++) {
      const unit = text.charCodeAt(i);
      if (numeric && i >= runEnd && isDigit(unit)) {
        let end = i + 1;
        while (end < text.length && isDigit(text.charCodeAt(end))) end++;
        if (unit === ZERO && end > i + 1) continue;
        // A longer number is a larger one, so its count of digits goes first, in the place of a digit.
        view.setUint16(at, weights[ZERO]);
        view.setUint16(at + 2, end - i);
        at += 4;
        runEnd = end;
      }
      view.setUint16(at, weights[unit]);
      at += 2;
    }
    keys.push(bytes.length, at);
    bytes.length = at;
  }
  return sortByBytes(keys, descending ? -1 : 0).subarray(0, texts.length);
}

/** The rank of each unit that the texts start with. */
function weigh(texts: string[], locale: string): Uint16Array {
  const weights = new Uint16Array(2 ** 16);
  const units = ['0'];
  for (const text of texts) {
    for (let i = 0; i < text.length && i < MAX_UNITS; i++) {
      if (weights[text.charCodeAt(i)] === 0) units.push(text[i]);
      weights[text.charCodeAt(i)] = 1;
    }
  }
  const { compare } = new Intl.Collator(locale, { sensitivity: 'base' });
  let weight = 0;
  units.sort(compare).forEach((unit, i) => {
    if (i > 0 && compare(units[i - 1], unit) !== 0) weight++;
    weights[unit.charCodeAt(0)] = weight;
  });
  return weights;
}
