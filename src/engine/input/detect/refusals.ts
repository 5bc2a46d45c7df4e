import { decodeLatin1 } from '../../base/bytes';
import { question, quote } from '../../base/errors';
import type { Head } from '../head';
import type { Clues } from './detector';

// Text that no format reads, and that must not be taken for a list of lines.

const LOOK_BYTES = 2 ** 15;
const AS_LINES = { lines: 'sort its lines all the same' };

/** Refuses an XML document, which any new order of its lines would break. */
export function refuseDocument({ bytes, whole, input }: Head): void {
  const { name } = input.listed;
  if (!isXml(decodeLatin1(bytes.subarray(0, LOOK_BYTES)).trim(), whole)) return;
  throw question('format', `${name} is an XML or HTML document, which sorting its lines would break.`, AS_LINES);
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

/** A program's tag, a clock with milliseconds, and a message. */
const ENTRY = /^([^\d\s]\D{0,23})(\d\d:\d\d[.,]\d{3,})\S* +\S+ +\S/;

/** Refuses a log whose stamps cannot be read, which would lose its order if it were taken for a list of lines. */
export function refuseUnreadLog({ sample, head, options }: Clues): void {
  const [, tag, time] = ENTRY.exec(sample.lines.at(0) ?? '') ?? [];
  if (!head || options.keys || !tag || !/[a-z]/i.test(tag)) return;
  // In a list of lap times or tracks, the text before the time differs from line to line.
  const lines = sample.lines.filter((line) => /^\S/.test(line));
  const entries = lines.filter((line) => ENTRY.exec(line)?.[1] === tag).length;
  if (entries < 3 || 4 * entries < 3 * lines.length) return;
  const message = `${head.input.listed.name} looks like a log, but stamps such as ${quote(time)} have no hour, so it cannot be sorted by time.`;
  throw question('format', message, AS_LINES);
}
