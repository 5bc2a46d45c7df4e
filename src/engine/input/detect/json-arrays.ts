import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, QUOTE } from '../../base/ascii';
import { type Bytes, decodeUtf8 } from '../../base/bytes';
import { SortError } from '../../base/errors';
import { closingQuote, delimiterAfter, nextElement } from '../../records/formats/json';
import { skipSpace } from '../../records/formats/json-path';
import { appendUnescaped } from '../../records/formats/json-string';
import { dottedPath, foldName } from './fields';
import { JsonFields } from './json-fields';

const OPEN_BRACE = 0x7b;
/** Arrays are looked for this many steps deep. */
const MAX_STEPS = 32;
/** So many of an array's elements show whether it has a key. */
const ELEMENTS_SEEN = 50;
const MAX_CHOICES = 12;

/** What an array holds, from the least to the most likely to be the one to sort. */
export const Rank = { nothing: 0, scalars: 1, arrays: 2, objects: 3, keys: 4 } as const;

export interface JsonArray {
  path: string[];
  /** Where its first element starts, or else its closing bracket. */
  start: number;
}

/**
 * The arrays that open in a document, or in the start of one, in order. Those inside another array are left out, unless
 * they are on the way to the `wanted` path. It checks no syntax.
 */
export function* arraysIn(text: Bytes, wanted = '', at = 0, path: string[] = []): Generator<JsonArray> {
  const { buffer, view, length } = text;
  at = skipSpace(buffer, at, length);
  const opener = buffer[at];
  if (at === length || (opener !== OPEN_BRACKET && opener !== OPEN_BRACE) || path.length > MAX_STEPS) return;
  at = skipSpace(buffer, at + 1, length);
  if (opener === OPEN_BRACKET && at < length) yield { path, start: at };
  const leadsOn = wanted !== '' && wanted.startsWith(path.map((step) => `${step}.`).join(''));
  for (let index = 0; at < length && (opener === OPEN_BRACE || leadsOn); index++) {
    let step = String(index);
    if (opener === OPEN_BRACE) {
      const close = closingQuote(view, at, length);
      const colon = skipSpace(buffer, close + 1, length);
      if (buffer[at] !== QUOTE || colon >= length || buffer[colon] !== COLON) return;
      step = nameIn(text, at + 1, close);
      at = colon + 1;
    }
    yield* arraysIn(text, wanted, at, [...path, step]);
    at = delimiterAfter(text, at, length);
    at = at < length && buffer[at] === COMMA ? skipSpace(buffer, at + 1, length) : length;
  }
}

function nameIn(text: Bytes, start: number, end: number): string {
  const { length } = text;
  appendUnescaped(text, start, end);
  const name = decodeUtf8(text.content().subarray(length));
  text.length = length;
  return name;
}

/** Where the elements of the array at `path` start, if the text reaches that far. */
export function startOfArray(text: Bytes, path: string[] = []): number | undefined {
  const name = path.join('.');
  for (const array of arraysIn(text, name)) if (array.path.join('.') === name) return array.start;
  return undefined;
}

export function rankOf(text: Bytes, start: number, fields: string[]): number {
  const { buffer, length } = text;
  if (buffer[start] === CLOSE_BRACKET) return Rank.nothing;
  if (buffer[start] !== OPEN_BRACE && buffer[start] !== OPEN_BRACKET) return Rank.scalars;
  const found = new JsonFields(fields);
  for (let at = start, seen = 0; fields.length > 0 && at < length && seen < ELEMENTS_SEEN; seen++) {
    const delimiter = delimiterAfter(text, at, length);
    found.add(decodeUtf8(buffer.subarray(at, delimiter)));
    const names = new Set([...found.fields.keys()].map(foldName));
    if (fields.every((field) => names.has(foldName(field)) || names.has(foldName(dottedPath(field))))) return Rank.keys;
    at = nextElement(buffer, delimiter, length);
  }
  return buffer[start] === OPEN_BRACE ? Rank.objects : Rank.arrays;
}

/** The array that the user must name. */
export function whichArray(code: 'ambiguous' | 'bad-option', problem: string, paths: string[][]): SortError {
  const choices = paths.slice(0, MAX_CHOICES).map((path) => ({ value: path.join('.') }));
  return new SortError(code, problem, { option: 'array', choices: choices.filter(({ value }) => value !== '') });
}

export function severalArrays(name: string, paths: string[][]): SortError {
  return whichArray('ambiguous', `${name} has ${paths.length} arrays that could be sorted.`, paths);
}
