import { decodeLatin1 } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { Head } from '../head';

const LOOK_BYTES = 2 ** 15;

/** Refuses an XML document, which any new order of its lines would break. */
export function refuseDocument({ bytes, whole, input }: Head): void {
  const { name } = input.listed;
  if (!isXml(decodeLatin1(bytes.subarray(0, LOOK_BYTES)).trim(), whole)) return;
  throw new SortError('ambiguous', `${name} is an XML or HTML document, which sorting its lines would break.`, {
    option: 'format',
    choices: [{ value: 'lines', label: 'sort its lines all the same' }],
  });
}

/** It is declared as one, or its first line opens an element that holds the lines below. A list of whole elements is none. */
function isXml(text: string, whole: boolean): boolean {
  if (/^<(?:\?xml\s|!doctype\s)/i.test(text)) return true;
  const [, root, rest] = /^(?:<!--.*?-->\s*)?<([a-z_][\w:.-]*)(?:\s[^<>]*)?(?<!\/)>(\s*<.*)/is.exec(text) ?? [];
  if (root === undefined) return false;
  const close = rest.indexOf(`</${root}>`);
  if (close < 0) return !whole && /<\/|\/>/.test(rest);
  return /[\r\n]/.test(rest.slice(0, close));
}
