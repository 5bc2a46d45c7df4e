import {
  BACKSLASH,
  COLON,
  COMMA,
  CR,
  DOT,
  isDigit,
  LF,
  MINUS,
  PLUS,
  QUOTE,
  skipDigits,
  SPACE,
  TAB,
  ZERO,
} from '../../base/ascii';
import { type Bytes, encodeUtf8, startsWith, viewOf } from '../../base/bytes';
import { SortError } from '../../base/errors';
import { MAX_JSON_DEPTH } from '../../base/limits';
import { findEitherOrControl } from '../../base/search';
import { appendUnescaped, escapeLength } from './json-string';

const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const NULL = viewOf(encodeUtf8('null')).getInt32(0, true);
/** Python writes the last three. */
const LITERALS = ['true', 'false', 'null', 'NaN', 'Infinity', '-Infinity'].map(encodeUtf8);

/** What a text that is checked by itself is, for messages. */
export type JsonUnit = 'line' | 'element' | 'document';

/** Checks a JSON text as `JSON.parse` would and, in the same pass, finds the value at one path. */
export class JsonPath {
  /** The value that `find` last found, as written. Empty if it is missing or null. */
  start = 0;
  end = 0;

  private readonly names: Uint8Array[];
  /** The array index that each step stands for, or -1. */
  private readonly indexes: number[];
  /** By depth: the byte that closes each open container, and which of an array's items is being read. */
  private readonly closers = new Uint8Array(MAX_JSON_DEPTH + 1);
  private readonly items = new Int32Array(MAX_JSON_DEPTH + 1);

  constructor(
    path: string[],
    private readonly unit: JsonUnit,
  ) {
    this.names = path.map((step) => encodeUtf8(step));
    this.indexes = path.map((step) => (/^(0|[1-9]\d{0,8})$/.test(step) ? Number(step) : -1));
  }

  find(bytes: Bytes, at: number, end: number): void {
    try {
      this.walk(bytes, at, end);
    } catch (error) {
      if (!(error instanceof SortError)) throw error;
      const subject = this.unit === 'line' ? 'This line is not valid JSON by itself' : 'This is not valid JSON';
      const remedy = this.unit === 'line' ? 'Mend it, or sort the file in the log or lines format.' : 'Mend it.';
      throw SortError.from({ ...error.failure, message: `${subject}: ${error.message}. ${remedy}` });
    }
  }

  private walk(bytes: Bytes, at: number, end: number): void {
    // A name that needs unescaping may move `bytes`, but the text at hand stays readable where it was.
    const { buffer, view } = bytes;
    const { closers, items, indexes } = this;
    const steps = indexes.length;
    let depth = 0;
    let closer = 0;
    // How many steps of the path lead to the value being read.
    let matched = 0;
    this.start = this.end = end;

    for (;;) {
      if (buffer[at] <= SPACE) at = skipSpace(buffer, at, end);
      if (closer === CLOSE_OBJECT) {
        if (at === end || buffer[at] !== QUOTE) throw broken(at, 'a name in double quotes');
        const close = stringEnd(buffer, view, at, end);
        if (matched === depth - 1 && depth <= steps && this.isStep(bytes, at + 1, close, matched)) {
          // Of two members with one name, the later counts.
          this.start = this.end = end;
          matched++;
        }
        at = close + 1;
        if (buffer[at] <= SPACE) at = skipSpace(buffer, at, end);
        if (at === end || buffer[at] !== COLON) throw broken(at, 'a colon');
        if (buffer[++at] <= SPACE) at = skipSpace(buffer, at, end);
      } else if (matched === depth - 1 && depth <= steps && items[depth]++ === indexes[matched]) {
        matched++;
      }

      if (at === end) throw broken(at, 'a value');
      if (matched === steps && depth === steps) this.start = at;
      const first = buffer[at];
      if (first === QUOTE) {
        at = stringEnd(buffer, view, at, end) + 1;
      } else if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
        if (depth === MAX_JSON_DEPTH) throw tooDeep(at);
        const itsCloser = first === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
        if (buffer[++at] <= SPACE) at = skipSpace(buffer, at, end);
        if (at === end || buffer[at] !== itsCloser) {
          closers[++depth] = closer = itsCloser;
          items[depth] = 0;
          continue;
        }
        at++;
      } else {
        at = isDigit(buffer[first === MINUS ? at + 1 : at]) ? numberEnd(buffer, at, end) : literalEnd(buffer, at, end);
      }

      // A value has ended, and with it perhaps the containers around it.
      for (;;) {
        if (matched === depth) {
          if (depth === steps) this.end = view.getInt32(this.start, true) === NULL ? this.start : at;
          matched--;
        }
        if (buffer[at] <= SPACE) at = skipSpace(buffer, at, end);
        if (depth === 0) {
          if (at < end) throw broken(at, `the end of the ${this.unit}`);
          return;
        }
        if (at < end && buffer[at] === COMMA) break;
        if (at === end || buffer[at] !== closer) throw broken(at, `a comma or ${String.fromCharCode(closer)}`);
        at++;
        closer = closers[--depth];
      }
      at++;
    }
  }

  private isStep(bytes: Bytes, start: number, end: number, step: number): boolean {
    const name = this.names[step];
    if (end - start < name.length) return false;
    const { buffer, length } = bytes;
    let same = 0;
    while (same < name.length && buffer[start + same] === name[same] && name[same] !== BACKSLASH) same++;
    if (start + same === end) return true;
    if (buffer[start + same] !== BACKSLASH) return false;
    appendUnescaped(bytes, start, end);
    const equal = bytes.length - length === name.length && startsWith(bytes.buffer.subarray(length), name);
    bytes.length = length;
    return equal;
  }
}

export function skipSpace(buffer: Uint8Array, at: number, end: number): number {
  for (; at < end; at++) {
    const byte = buffer[at];
    if (byte > SPACE || (byte !== SPACE && byte !== TAB && byte !== CR && byte !== LF)) break;
  }
  return at;
}

function stringEnd(buffer: Uint8Array, view: DataView, open: number, end: number): number {
  let at = findEitherOrControl(view, open + 1, end, QUOTE, BACKSLASH);
  while (at === end || buffer[at] !== QUOTE) {
    const length = escapeLength(buffer, at, end);
    if (length === 0) throw broken(at, at === end ? 'a closing quote' : 'a valid escape');
    at = findEitherOrControl(view, at + length, end, QUOTE, BACKSLASH);
  }
  return at;
}

function numberEnd(buffer: Uint8Array, at: number, end: number): number {
  if (buffer[at] === MINUS) at++;
  at = at < end && buffer[at] === ZERO ? at + 1 : digitsEnd(buffer, at, end);
  if (at < end && buffer[at] === DOT) at = digitsEnd(buffer, at + 1, end);
  if (at === end || (buffer[at] | 0x20) !== 0x65) return at;
  at++;
  return digitsEnd(buffer, at < end && (buffer[at] === PLUS || buffer[at] === MINUS) ? at + 1 : at, end);
}

function digitsEnd(buffer: Uint8Array, at: number, end: number): number {
  const after = skipDigits(buffer, at, end);
  if (after === at) throw broken(at, 'a digit');
  return after;
}

function literalEnd(buffer: Uint8Array, at: number, end: number): number {
  for (const literal of LITERALS) {
    let same = 0;
    while (same < literal.length && at + same < end && buffer[at + same] === literal[same]) same++;
    if (same === literal.length) return at + same;
  }
  throw broken(at, 'a value');
}

function broken(offset: number, expected: string): SortError {
  return new SortError('bad-input', `expected ${expected}`, { offset });
}

function tooDeep(offset: number): SortError {
  return new SortError('limit', `it may nest only ${MAX_JSON_DEPTH} levels deep`, { offset });
}
