import type { Disk } from './disk';
import { SortError } from './errors';
import { describeReading } from './input/describe';
import { createFormat } from './input/formats';
import { openInputs } from './input/open-inputs';
import { countLines, LF } from './input/search';
import type { Input } from './job';
import { Keyer } from './keys/keyer';
import type { JobOptions } from './options';
import { Batch } from './sort/batch';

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
}

/** Guesses, scans and sorts as a job that replaces its input would, but in one batch. */
export async function orderRecords(input: TextInput, options: JobOptions, disk: Disk): Promise<OrderedRecords> {
  const { text, name, firstLine = 1 } = input;
  const inputs = await openInputs([input], { ...options, encoding: undefined }, disk, { replacing: true });
  const batch = new Batch();
  const { records } = batch;
  const [piece] = await inputs.nextSplit(records.bytes, Buffer.byteLength(text) + 1).finally(() => inputs.close());
  const body = Buffer.from(records.bytes.content());

  const keyer = new Keyer(inputs.reading);
  try {
    if (piece) createFormat(inputs.reading).scan(records, piece.from, piece.to, piece.newline);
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
    order: options.unique ? withoutDuplicates(sorted, batch, Boolean(options.keys?.length)) : sorted,
    unreadableKeys: batch.unreadable.length,
    summary: describeReading(inputs.reading),
  };
}

/** Orders one-line items as lines. `lineOf` gives an item's line in the document, for an error's place. */
export async function orderItems(
  name: string,
  items: readonly string[],
  options: JobOptions,
  lineOf: (item: number) => number,
  disk: Disk,
): Promise<OrderedRecords> {
  const text = `${items.join('\n')}\n`;
  try {
    return await orderRecords({ kind: 'text', name, text }, { ...options, format: 'lines' }, disk);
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

/** Duplicates have equal keys, and without `byKey` equal text too. A record with an unreadable key never is one. */
function withoutDuplicates(order: Int32Array, batch: Batch, byKey: boolean): Int32Array {
  const { start, end, bytes } = byKey ? batch.keys : batch.records;
  const unreadable = new Set(batch.unreadable);
  const seen = new Set<string>();
  return order.filter((record) => {
    const identity = bytes.buffer.toString('latin1', start[record], end[record]);
    return unreadable.has(record) || (!seen.has(identity) && seen.add(identity));
  });
}
