import { decodeLatin1 } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { Head } from '../head';

const LOOK_BYTES = 2 ** 15;

/** Refuses a JSON or XML document, which any new order of its lines would break. */
export function refuseDocument({ bytes, whole, input }: Head): void {
  const { name } = input.listed;
  const text = decodeLatin1(bytes.subarray(0, LOOK_BYTES)).trim();
  const kind = isJson(text, name) ? 'a JSON' : isXml(text, whole) ? 'an XML or HTML' : undefined;
  if (!kind) return;
  throw new SortError('ambiguous', `${name} is ${kind} document, which sorting its lines would break.`, {
    option: 'format',
    choices: [{ value: 'lines', label: 'sort its lines all the same' }],
  });
}

/** Its first line is JSON that stays open, or the whole of a `.json` file is one array. Closed lines are JSON Lines. */
function isJson(text: string, name: string): boolean {
  if (!/^[[{]/.test(text)) return false;
  const lineEnd = text.search(/[\r\n]/);
  if (lineEnd < 0) return text.startsWith('[') && /\.json(?:\.gz)?$/i.test(name);
  const structure = text.slice(0, lineEnd).replace(/"(?:[^"\\]|\\.)*"|true|false|null/g, '');
  if (/[^[\]{}\s,:\d.eE+-]/.test(structure)) return false;
  const count = (brackets: RegExp): number => structure.match(brackets)?.length ?? 0;
  return count(/[[{]/g) > count(/[\]}]/g) && /^\s*(?:[[\]{}",\d/-]|true|false|null)/.test(text.slice(lineEnd));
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
