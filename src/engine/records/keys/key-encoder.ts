import { Bytes, Column, decodeUtf8, encodeUtf8, viewOf } from '../../base/bytes';
import { quote, SortError } from '../../base/errors';
import { isTable } from '../../base/format-names';
import type { InputSchema } from '../../base/input-schema';
import type { Field, Key, KeyText } from '../../base/key';
import { createFormat } from '../formats/create-format';
import type { FieldLocator } from '../formats/format';
import { Batch } from '../sort/batch';
import { BYTE_ORDER, type KeyOrder, REVERSE_BYTE_ORDER } from '../sort/byte-sort';
import type { KeyType } from './key-type';
import { numberValue } from './number/number-value';
import { drawKeys } from './shuffle';
import { CollatedOrder, FRAME_BYTES } from './text/collated-order';
import { writeText } from './text/text';
import { isCollated, KEY_TYPES } from './types';

/** Goes before the text of an unreadable value. It is never inverted, so it sorts last in either direction. */
export const UNREADABLE = 0xff;
/** Marks an unreadable value in a boundary, where it could be taken for a mistake. */
export const UNREADABLE_MARK = '?';
/** Goes between a key and the row that breaks its ties. */
export const BEFORE_ROW = 0;

const MAX_SHOWN_CHARACTERS = 1000;

export const PARTITION_PREFIX_BYTES = 2;

/** After a value that a `RunEncoder` did not take, with none before it, this many more are taken to be like it. */
const REST_AFTER_EMPTY_RUN = 32;

/** What a job adds around its keys. */
export interface KeyExtras {
  /** Room in front for the partition number. */
  prefixed?: boolean;
  /** A last byte: 1 if any value was empty or unreadable, so that `unique` can spare the record. */
  flagged?: boolean;
  /** In a table that was given no key, the whole row. */
  untied?: boolean;
  /** Random keys take the place of the job's: by each record's place or, so that repeats meet, `byContent`. */
  shuffle?: { seed: number; byContent: boolean };
}

interface Component {
  key: Key;
  locate: FieldLocator;
  encode: ReturnType<KeyType>;
  inverted: boolean;
  /** The field in each record of the batch at hand. */
  values: Column;
}

/** Turns records into keys that one `order` sorts, whatever their types, directions and number. */
export class KeyEncoder {
  readonly order: KeyOrder;
  /** Whole lines as text need no encoding and no copy. */
  readonly recordIsKey: boolean;
  readonly flagged: boolean;
  readonly untied: boolean;
  /** Whether some records are never repeats. Where all of a record is its key, identical ones always are. */
  readonly spares: boolean;
  private readonly components: Component[];
  private readonly prefixBytes: number;
  private readonly framed: boolean;
  private readonly single = new Batch();

  constructor(
    readonly reading: InputSchema,
    private readonly extras: KeyExtras = {},
  ) {
    const format = createFormat(reading);
    this.components = reading.keys.map((key) => ({
      key,
      locate: format.locator(key.field),
      encode: KEY_TYPES[key.type](key.spelling),
      inverted: key.descending && !isCollated(key),
      values: new Column(),
    }));
    this.prefixBytes = extras.prefixed ? PARTITION_PREFIX_BYTES : 0;
    this.framed = !extras.shuffle && reading.keys.some(isCollated);
    this.recordIsKey = !extras.prefixed && !extras.shuffle && isWholeLineAsText(reading);
    this.spares =
      Boolean(extras.flagged) &&
      (reading.version1 ? !this.recordIsKey : !reading.keyless && !isWholeLineAsText(reading));
    this.flagged = this.spares && !this.recordIsKey;
    this.untied =
      Boolean(extras.untied && !extras.shuffle && reading.keyless && !reading.version1) &&
      isTable(reading.format) &&
      !this.framed;
    if (this.framed) this.order = new CollatedOrder(reading.keys, this.prefixBytes);
    else this.order = this.recordIsKey && reading.keys[0].descending ? REVERSE_BYTE_ORDER : BYTE_ORDER;
  }

  /** Sets `batch.keys` and `batch.unreadable` for `batch.records`. Errors carry the record's `offset`. */
  encode(batch: Batch): void {
    const { records, encodedKeys: keys, unreadable } = batch;
    unreadable.length = 0;
    batch.keys = this.recordIsKey ? records : keys;
    if (this.recordIsKey) return;
    if (this.extras.shuffle) return drawKeys(batch, this.extras.shuffle);
    this.locate(records);
    keys.clear();
    keys.reserve(records.count);
    const { start, end, bytes } = keys;
    const count = records.count | 0;
    const { encode, values, inverted } = this.components[0];
    const { start: from, end: to, bytes: source } = values;
    // Most jobs have one key and nothing around it. Only a value that it cannot read then takes the general way.
    const alone =
      this.components.length === 1 && !this.framed && !this.flagged && !this.untied && this.prefixBytes === 0;
    const bare = alone && !inverted;
    const encodeRun = alone ? encode.encodeRun : undefined;
    let index = 0;
    try {
      for (let nextRun = 0; index < count; index++) {
        if (encodeRun && index >= nextRun) {
          const first = index;
          const runStart = bytes.length;
          index = encodeRun(values, first, keys);
          if (inverted) invert(bytes, runStart);
          if (index === count) break;
          if (index === first) nextRun = index + REST_AFTER_EMPTY_RUN;
        }
        start[index] = bytes.length;
        const readable =
          (bare && encode(source, from[index], to[index], bytes)) || this.encodeRecord(records, index, bytes);
        if (!readable) unreadable.push(index);
        end[index] = bytes.length;
      }
    } catch (error) {
      throw error instanceof SortError ? SortError.from({ ...error.failure, offset: records.start[index] }) : error;
    }
    // An encoder may write a few bytes into the slack.
    bytes.reserve(0);
    keys.count = records.count;
  }

  /** Whether the record with this key is never a repeat. */
  isSpared(view: DataView, start: number, end: number): boolean {
    return this.spares && (this.flagged ? view.getUint8(end - 1) === 1 : start === end);
  }

  /** Whether some record of those last encoded has a readable value for a key. Only a whole record may be an empty one. */
  hasValue(number: number): boolean {
    if (this.recordIsKey || this.extras.shuffle) return true;
    const { key, encode, values } = this.components[number];
    const { bytes, start, end, count } = values;
    const scratch = new Bytes();
    for (let i = 0; i < count; i++) {
      if ((start[i] < end[i] || isWholeRecord(key.field)) && encode(bytes, start[i], end[i], scratch)) return true;
    }
    return false;
  }

  /** Each key's field in the records that were last encoded. */
  values(component: number): Column {
    return this.components[component].values;
  }

  /** A record's key as the data spells it, each value cut off after `maxBytes`. */
  textOf(record: Uint8Array, maxBytes?: number): KeyText {
    this.locate(this.hold(record).records);
    return joinText(this.components.map(({ values }) => decodeUtf8(values.at(0).subarray(0, maxBytes))));
  }

  /** A key that is only shown, cut so that a huge record cannot swell the report. */
  shownKeyOf(record: Uint8Array): KeyText {
    const texts = [this.textOf(record, 4 * MAX_SHOWN_CHARACTERS)].flat();
    return joinText(texts.map((text) => text.slice(0, MAX_SHOWN_CHARACTERS).toWellFormed()));
  }

  /** A record's key as a boundary, each value cut off after `maxCharacters`. */
  boundaryOf(record: Uint8Array, maxCharacters = Infinity): KeyText {
    const texts = [this.textOf(record)]
      .flat()
      .map((text) => text.slice(0, maxCharacters).replace(/\p{Surrogate}$/u, ''));
    const isReadable = (text: string, i: number): boolean => this.encodeValue(this.components[i], text, new Bytes());
    return joinText(texts.map((text, i) => (text === '' || isReadable(text, i) ? text : UNREADABLE_MARK + text)));
  }

  /** A copy of a record's encoded key. */
  keyOf(record: Uint8Array): Uint8Array {
    const batch = this.hold(record);
    this.encode(batch);
    return new Uint8Array(batch.keys.at(0));
  }

  /**
   * Encodes a typed key, without the extras. It may give only the first few keys' values, and then sorts before every
   * key that starts with them. A value that does not fit is an error, unless it is empty or marked as unreadable.
   */
  encodeText(text: KeyText): Uint8Array {
    const texts = [text].flat();
    if (texts.length === 0 || texts.length > this.components.length) {
      const message = `${JSON.stringify(texts)} has ${texts.length} values, but the job has ${this.components.length} key(s).`;
      throw new SortError('bad-boundaries', message, { option: 'boundaries' });
    }
    if (this.recordIsKey) return encodeUtf8(texts[0]);
    const key = new Bytes();
    texts.forEach((value, i) => {
      const component = this.components[i];
      const { length } = key;
      if (this.encodeValue(component, value, key) || value === '') return;
      key.length = length;
      if (value.startsWith(UNREADABLE_MARK) && !this.encodeValue(component, value.slice(1), key)) return;
      const message = `${quote(value)} does not fit the key, which is read as ${component.key.type}.`;
      throw new SortError('bad-boundaries', message, { option: 'boundaries' });
    });
    return key.content();
  }

  /** Compares two encoded keys. */
  compare(a: Uint8Array, b: Uint8Array): number {
    return this.order.compare(viewOf(a), 0, a.length, viewOf(b), 0, b.length);
  }

  private hold(record: Uint8Array): Batch {
    this.single.clear();
    this.single.add(record);
    return this.single;
  }

  private locate(records: Column): void {
    for (const { locate, values } of this.components) {
      values.bytes = records.bytes;
      values.count = 0;
      locate(records, values);
    }
  }

  private encodeRecord(records: Column, index: number, key: Bytes): boolean {
    const { components } = this;
    let readable = true;
    let filled = true;
    if (this.prefixBytes > 0) appendZeros(key, this.prefixBytes);
    for (let i = 0; i < components.length; i++) {
      const { bytes, start, end } = components[i].values;
      if (!this.encodeComponent(components[i], bytes, start[index], end[index], key)) readable = false;
      if (start[index] === end[index]) filled = false;
    }
    if (this.flagged) appendByte(key, readable && (filled || this.reading.version1) ? 0 : 1);
    if (this.untied) {
      appendByte(key, BEFORE_ROW);
      appendEntry(records, index, key);
    }
    return readable;
  }

  private encodeValue(component: Component, text: string, key: Bytes): boolean {
    const source = Bytes.from(text);
    return this.encodeComponent(component, source, 0, source.length, key);
  }

  private encodeComponent(component: Component, source: Bytes, start: number, end: number, key: Bytes): boolean {
    if (this.framed) appendZeros(key, FRAME_BYTES);
    const from = key.length;
    const readable = component.encode(source, start, end, key);
    if (!readable) {
      appendByte(key, UNREADABLE);
      writeText(source, start, this.reading.version1 ? start : end, key);
    } else if (component.inverted) {
      invert(key, from);
    }
    if (this.framed) key.view.setInt32(from - FRAME_BYTES, key.length - from);
    return readable;
  }
}

function isWholeLineAsText({ format, keys, comment, counted }: InputSchema): boolean {
  const [{ field, type }] = keys;
  const isBare = ['lines', 'numbers', 'words'].includes(format) && comment === undefined && !counted;
  return isBare && keys.length === 1 && type === 'text' && isWholeRecord(field);
}

function isWholeRecord({ position, path }: Field): boolean {
  return position === undefined && path === undefined;
}

function joinText(texts: string[]): KeyText {
  return texts.length === 1 ? texts[0] : texts;
}

function appendByte(key: Bytes, byte: number): void {
  key.reserve(1);
  key.buffer[key.length++] = byte;
}

function appendEntry({ bytes: { view }, start, end }: Column, index: number, key: Bytes): void {
  const length = end[index] - start[index];
  key.reserve(length);
  for (let i = 0; i < length; i += 4) key.view.setInt32(key.length + i, view.getInt32(start[index] + i, true), true);
  key.length += length;
}

/** Appends up to four zeros. */
function appendZeros(key: Bytes, count: number): void {
  key.reserve(count);
  key.view.setInt32(key.length, 0);
  key.length += count;
}

function invert({ view, length }: Bytes, from: number): void {
  for (let at = from; at < length; at += 4) view.setInt32(at, ~view.getInt32(at, true), true);
}

/** Reads a `number` key of the batch that `encoder` last encoded: undefined if unreadable, a bigint past 2^53. */
export function numberReader(encoder: KeyEncoder, component: number): (index: number) => number | bigint | undefined {
  const encode = KEY_TYPES.number(encoder.reading.keys[component].spelling);
  const values = encoder.values(component);
  const key = new Bytes();
  return (index) => {
    key.length = 0;
    return encode(values.bytes, values.start[index], values.end[index], key) ? numberValue(key.buffer, 0) : undefined;
  };
}
