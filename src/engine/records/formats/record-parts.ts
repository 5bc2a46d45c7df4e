import { LF, SPACE, TAB } from '../../base/ascii';
import { type Bytes, Column, decodeLatin1, decodeUtf8, encodeUtf8, isUtf8 } from '../../base/bytes';
import { quote, SortError } from '../../base/errors';
import type { Field } from '../../base/key';
import { parseRecordPart, type SpanEnd } from '../../base/record-part';
import { findBlank, skipBlanks } from '../../base/search';
import { withinTime } from '../../base/time-limit';
import { Delimiter } from './delimiter';
import { type FieldLocator, type Format, prepareValues } from './format';

/** A pattern may take this long over a batch, and as much again for each half megabyte: a hundred times what a sound one needs. */
const PATTERN_MS = 5000;

/** The format's own locator, or for a field that a key describes, one that works in any format. */
export function locatorOf(format: Format, field: Field, delimiter?: string): FieldLocator {
  const part = field.position === 0 ? parseRecordPart(field.name) : undefined;
  switch (part?.kind) {
    case undefined:
      return format.locator(field);
    case 'fromEnd':
      return fromEnd(format, part.count);
    case 'characters':
      return between(
        ({ buffer }, start, end) => skipCharacters(buffer, start, end, part.first - 1),
        ({ buffer }, start, end) => skipCharacters(buffer, start, end, part.last),
      );
    case 'span':
      return span(part.from, part.to, new Delimiter(delimiter ?? ''));
    case 'pattern':
      return matching(new RegExp(part.source, `${part.flags}d`), field.name);
  }
}

/** Finds a place in the record `bytes[start, end)`. */
type Finder = (bytes: Bytes, start: number, end: number) => number;

function between(findStart: Finder, findEnd: Finder): FieldLocator {
  return (records, values) => {
    prepareValues(records, values);
    const { bytes, start, end, count } = records;
    for (let i = 0; i < count; i++) {
      values.start[i] = findStart(bytes, start[i], end[i]);
      values.end[i] = Math.max(values.start[i], findEnd(bytes, start[i], end[i]));
    }
  };
}

/** A continuation byte that no lead byte announced is a character of some one-byte encoding. */
export function skipCharacters(buffer: Uint8Array, at: number, end: number, count: number): number {
  if (count >= end - at) return end;
  for (; count > 0 && at < end; count--) {
    let owed = Math.clz32(~buffer[at++] << 24) - 1;
    while (owed-- > 0 && at < end && buffer[at] >> 6 === 2) at++;
  }
  return at;
}

/** Records of one width have the field at one position, where the format finds it. */
function fromEnd(format: Format, count: number): FieldLocator {
  const widthOf: Finder = format.width?.bind(format) ?? countWords;
  const [alike, found] = [new Column(), new Column()];
  return (records, values) => {
    prepareValues(records, values);
    const { bytes, start, end } = records;
    const byPosition: number[][] = [];
    for (let i = 0; i < records.count; i++) {
      values.start[i] = values.end[i] = end[i];
      const position = widthOf(bytes, start[i], end[i]) + 1 - count;
      if (position > 0) (byPosition[position] ??= []).push(i);
    }
    alike.bytes = bytes;
    byPosition.forEach((indexes, position) => {
      alike.count = 0;
      for (const i of indexes) alike.push(start[i], end[i]);
      format.locator({ name: String(position), position })(alike, found);
      for (let n = 0; n < indexes.length; n++) {
        values.start[indexes[n]] = found.start[n];
        values.end[indexes[n]] = found.end[n];
      }
    });
  };
}

export function countWords({ buffer, view }: Bytes, at: number, end: number): number {
  let words = 0;
  for (; (at = skipBlanks(buffer, at, end)) < end; words++) at = findBlank(view, at, end);
  return words;
}

/** By GNU sort's rules. Without a delimiter, a field starts with the blanks in front of it. */
function span(from: SpanEnd, to: SpanEnd | undefined, delimiter: Delimiter): FieldLocator {
  const endOfField: Finder = (bytes, at, end) =>
    delimiter.length > 0
      ? delimiter.find(bytes, at, end)
      : skipWhile(bytes.buffer, skipWhile(bytes.buffer, at, end, true), end, false);
  const finder =
    ({ field, byte, skipsBlanks }: SpanEnd, before: number): Finder =>
    (bytes, at, end) => {
      for (let n = 1; n < field && at < end; n++) at = Math.min(endOfField(bytes, at, end) + delimiter.length, end);
      if (byte === 0) return endOfField(bytes, at, end);
      return Math.min((skipsBlanks ? skipWhile(bytes.buffer, at, end, true) : at) + byte - before, end);
    };
  return between(finder(from, 1), to ? finder(to, 0) : (_bytes, _start, end) => end);
}

/** Passes what GNU sort calls blanks, or with `blank` false, all else. */
export function skipWhile(buffer: Uint8Array, at: number, end: number, blank: boolean): number {
  while (at < end && (buffer[at] === SPACE || buffer[at] === TAB || buffer[at] === LF) === blank) at++;
  return at;
}

/** The pattern's first group, or without one the match. A record that is not UTF-8 is read a byte to a character. */
function matching(pattern: RegExp, name: string): FieldLocator {
  return (records, values) => {
    prepareValues(records, values);
    let i = 0;
    const locate = (): void => {
      for (; i < records.count; i++) {
        const record = records.at(i);
        let text = decodeUtf8(record);
        if (text.includes('\ufffd') && !isUtf8(record)) text = decodeLatin1(record);
        const indices = pattern.exec(text)?.indices;
        const [from, to] = indices?.[Math.min(1, indices.length - 1)] ?? [0, 0];
        values.start[i] = records.start[i] + bytesBefore(text, from, record);
        values.end[i] = records.start[i] + bytesBefore(text, to, record);
      }
    };
    if (withinTime(locate, PATTERN_MS * (1 + records.bytes.length / 2 ** 19))) return;
    throw new SortError(
      'limit',
      `The pattern ${quote(name)} takes too long on this record. Avoid a repeat inside a repeat, such as (a+)+.`,
      { offset: records.start[Math.min(i, records.count - 1)] },
    );
  };
}

function bytesBefore(text: string, index: number, record: Uint8Array): number {
  return text.length === record.length ? index : encodeUtf8(text.slice(0, index)).length;
}
