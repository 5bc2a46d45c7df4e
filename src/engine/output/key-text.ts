import type { Keyer } from '../keys/keyer';
import type { KeyText } from '../reading';

const MAX_SHOWN_CHARACTERS = 1000;

/** A key that is only shown, cut so that a huge record cannot swell the report. Boundaries are never cut. */
export function shownKeyOf(keyer: Keyer, record: Uint8Array): KeyText {
  const key = keyer.textOf(record, 4 * MAX_SHOWN_CHARACTERS);
  const cut = (text: string): string =>
    text.length > MAX_SHOWN_CHARACTERS ? text.slice(0, MAX_SHOWN_CHARACTERS).toWellFormed() : text;
  return Array.isArray(key) ? key.map(cut) : cut(key);
}
