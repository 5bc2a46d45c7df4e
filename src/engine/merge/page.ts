import type { Bytes, Column } from '../bytes';
import { type Ending, NO_ENDING } from '../sort/ending';
import { gather } from '../sort/gather';
import type { PackedBatch } from '../sort/packed';

/** The page holds words and nothing else: see `Packing`. */
export const PACKED = 1;
/** The page stores keys. Without this, its records are their own keys. */
export const KEYED = 2;
/** The page stores each record's ordinal, because its records come from runs that were not neighbours. */
export const TAGGED = 4;

/**
 * One sorted batch, laid out the same in memory and on disk. In order, each only if the flags ask for it:
 * ordinals (8 bytes each), record offsets and key offsets (4 bytes each, and one more), records, keys.
 */
export interface PageShape {
  flags: number;
  count: number;
  recordBytes: number;
  /** Each record is stored with the ending that the output gives it, so that neighbours can be written as they lie. */
  endingBytes: number;
  /** The whole page, a multiple of 8. */
  size: number;
}

export interface Page extends PageShape {
  /** An id in `Stores`. */
  store: number;
  position: number;
}

export function locate(
  { flags, count, recordBytes, endingBytes, size }: PageShape,
  store: number,
  position: number,
): Page {
  return { flags, count, recordBytes, endingBytes, size, store, position };
}

export function recordOffsetsAt({ position, flags, count }: Page): number {
  return position + (flags & TAGGED ? 8 * count : 0);
}

export function keyOffsetsAt(page: Page): number {
  return recordOffsetsAt(page) + (page.flags & KEYED ? 4 * (page.count + 1) : 0);
}

export function recordsAt(page: Page): number {
  return keyOffsetsAt(page) + 4 * (page.count + 1);
}

export function keysAt(page: Page): number {
  return recordsAt(page) + (page.flags & KEYED ? page.recordBytes : 0);
}

/** Replaces the content of `out` with a page of these records, in the given order. */
export function writePage(
  { records, keys }: { records: Column; keys: Column },
  order: Int32Array,
  ordinals: Float64Array | undefined,
  ending: Ending,
  out: Bytes,
): PageShape {
  const count = order.length;
  const columns = keys === records ? [records] : [records, keys];
  const tablesAt = ordinals ? 8 * count : 0;
  const tableBytes = 4 * (count + 1);
  out.length = 0;
  out.reserve(
    columns.reduce((size, column) => size + tableBytes + column.bytes.length, tablesAt + count * ending.length),
  );
  if (ordinals) {
    for (let i = 0; i < count; i++) out.view.setFloat64(8 * i, ordinals[order[i]], true);
  }
  out.length = tablesAt + columns.length * tableBytes;
  const [recordBytes] = columns.map((column, index) => {
    const offsets = new Int32Array(out.buffer.buffer, tablesAt + index * tableBytes, count + 1);
    offsets[0] = 0;
    gather(column, order, index === 0 ? ending : NO_ENDING, out, offsets);
    return offsets[count];
  });
  const flags = (keys === records ? 0 : KEYED) | (ordinals ? TAGGED : 0);
  return { flags, count, recordBytes, endingBytes: ending.length, size: pad(out) };
}

/** Replaces the content of `out` with a page of sorted words. */
export function writePackedPage(packed: PackedBatch, out: Bytes): PageShape {
  out.length = 0;
  out.append(packed.content());
  return { flags: PACKED, count: packed.count, recordBytes: 0, endingBytes: 0, size: pad(out) };
}

function pad(out: Bytes): number {
  return (out.length = (out.length + 7) & ~7);
}
