import { concat } from '../base/bytes';
import { SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { Input } from '../base/job';
import type { KeyTypeName } from '../base/key-type-names';
import type { JobOptions } from '../base/options';
import type { Platform } from '../platform/platform';
import { createFormat } from '../records/formats/create-format';
import { KeyEncoder } from '../records/keys/key-encoder';
import { Reducer } from '../records/sort/reducer';
import { BatchReader } from './batch-reader';
import { describeReading } from './describe';
import { betterOptions } from './detect/detector';
import { openInputs } from './open-inputs';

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
  reading: InputSchema;
}

/** Guesses, scans and sorts as a job that replaces its input would, but in one batch. Guessed text goes by `textType`. */
export async function orderRecords(
  input: TextInput,
  options: JobOptions,
  platform: Platform,
  textType: KeyTypeName = 'text',
): Promise<OrderedRecords> {
  const { text } = input;
  const inputs = await openInputs([input], { ...options, encoding: undefined }, platform, { replacing: true });
  const keys = inputs.reading.keys.map((key) =>
    key.guessed && key.type === 'text' ? { ...key, type: textType } : key,
  );
  const reading = { ...inputs.reading, keys };
  const reader = new BatchReader(createFormat(reading));
  const { batch } = reader;
  const { records } = batch;
  const ranges = await inputs.nextSplit(records.bytes, inputs.files[0].bytes + 1).finally(() => inputs.close());
  // Unescaped values are appended to these bytes.
  const body = concat([records.bytes.content(), inputs.trailer]);
  const encoder = new KeyEncoder(reading, { untied: true, flagged: options.unique });
  try {
    reader.scan(ranges);
  } catch (error) {
    return orderRecords(input, betterOptions(options, error), platform, textType);
  }
  reader.placing(() => encoder.encode(batch));

  const sorted = encoder.order.sort(batch.keys).slice(0, records.count);
  const [start, end] = [records.start, records.end].map((offsets) =>
    inText(offsets.slice(0, records.count), body, text),
  );
  return {
    start,
    end,
    order: options.unique ? new Reducer(encoder, options.keep).reduce(batch, sorted) : sorted,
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
  platform: Platform,
  textType?: KeyTypeName,
): Promise<OrderedRecords> {
  const text = `${items.join('\n')}\n`;
  // Each item must stay a record of its own.
  const asItems: JobOptions = { ...options, format: 'lines', comment: undefined, quote: undefined };
  try {
    return await orderRecords({ kind: 'text', name, text }, asItems, platform, textType);
  } catch (error) {
    if (!(error instanceof SortError) || !error.failure.place) throw error;
    throw SortError.from({ ...error.failure, place: { input: name, line: lineOf(error.failure.place.line - 1) } });
  }
}

/** Turns rising byte offsets in `body`, the UTF-8 of the end of `text`, into offsets in `text`. */
function inText(offsets: Int32Array, body: Uint8Array, text: string): Int32Array {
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
