import type { Disk } from './disk';
import { SortError } from './errors';
import { describeReading } from './input/describe';
import { createFormat } from './input/formats';
import { openInputs } from './input/open-inputs';
import { countLines, LF } from './input/search';
import type { Input } from './job';
import { Keyer } from './keys/keyer';
import type { JobOptions, KeyTypeName } from './options';
import type { Reading } from './reading';
import { Batch } from './sort/batch';
import { Reducer } from './sort/reducer';

type TextInput = Extract<Input, { kind: 'text' }>;

/** The records of a text, and their order. The caller moves them, so whatever lies between them can stay put. */
export interface OrderedRecords {
  /** Record i is `text.slice(start[i], end[i])`. */
  start: Int32Array;
  end: Int32Array;
  /** The records' numbers in sort order, less the duplicates under `unique`. */
  order: Int32Array;
  unreadableKeys: number;
  /** "Read as …". */
  summary: string;
  reading: Reading;
}

/** Guesses, scans and sorts as a job that replaces its input would, but in one batch. Guessed text goes by `textType`. */
export async function orderRecords(
  input: TextInput,
  options: JobOptions,
  disk: Disk,
  textType: KeyTypeName = 'text',
): Promise<OrderedRecords> {
  const { text, name, firstLine = 1 } = input;
  const inputs = await openInputs([input], { ...options, encoding: undefined }, disk, { replacing: true });
  const batch = new Batch();
  const { records } = batch;
  const [piece] = await inputs.nextSplit(records.bytes, Buffer.byteLength(text) + 1).finally(() => inputs.close());
  const body = Buffer.from(records.bytes.content());

  const keys = inputs.reading.keys.map((key) =>
    key.guessed && key.type === 'text' ? { ...key, type: textType } : key,
  );
  const reading = { ...inputs.reading, keys };
  const keyer = new Keyer(reading, { untied: true, flagged: options.unique });
  try {
    if (piece) createFormat(reading).scan(records, piece.from, piece.to, piece.newline);
    keyer.encode(batch);
  } catch (error) {
    if (!(error instanceof SortError) || error.failure.offset === undefined) throw error;
    const line = (piece.firstLine ?? firstLine) + countLines(body.subarray(0, error.failure.offset), LF);
    throw SortError.from({ ...error.failure, offset: undefined, place: { input: name, line } });
  }

  const sorted = keyer.order.sort(batch.keys).slice(0, records.count);
  const [start, end] = [records.start, records.end].map((offsets) =>
    inText(offsets.slice(0, records.count), body, text),
  );
  return {
    start,
    end,
    order: options.unique ? new Reducer(keyer).reduce(batch, sorted) : sorted,
    unreadableKeys: batch.unreadable.length,
    summary: describeReading(reading),
    reading,
  };
}

/** Orders one-line items as lines. `lineOf` gives an item's line in the document, for an error's place. */
export async function orderItems(
  name: string,
  items: readonly string[],
  options: JobOptions,
  lineOf: (item: number) => number,
  disk: Disk,
  textType?: KeyTypeName,
): Promise<OrderedRecords> {
  const text = `${items.join('\n')}\n`;
  try {
    return await orderRecords({ kind: 'text', name, text }, { ...options, format: 'lines' }, disk, textType);
  } catch (error) {
    if (!(error instanceof SortError) || !error.failure.place) throw error;
    throw SortError.from({ ...error.failure, place: { input: name, line: lineOf(error.failure.place.line - 1) } });
  }
}

/** Turns rising byte offsets in `body`, the UTF-8 of the end of `text`, into offsets in `text`. */
function inText(offsets: Int32Array, body: Buffer, text: string): Int32Array {
  let at = body.length;
  let units = text.length;
  for (let index = offsets.length - 1; index >= 0; index--) {
    while (at > offsets[index]) {
      const byte = body[--at];
      // A character of four bytes is two UTF-16 units, and a continuation byte none.
      if ((byte & 0xc0) !== 0x80) units -= byte >= 0xf0 ? 2 : 1;
    }
    offsets[index] = units;
  }
  return offsets;
}
