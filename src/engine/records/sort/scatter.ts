import type { Bytes, Column } from '../../base/bytes';
import { boundToColumn, copyExactly, type Ending, LONG_ENTRY_BYTES, wordEndingWith } from './bound';

/** Shorter entries are copied a byte at a time, so it takes few of them to make a gather cheaper. */
const LEAST_ENTRY_BYTES = 16;
const MAX_SHORT_SHARE = 1 / 8;
const PROBES = 8;
const PROBE_ENTRIES = 24;
const PROBE_LENGTHS = 3;
const LEFT_OUT = -1;

/** Whether the entries are long, and few of them lie in stretches that could be copied at one go. */
export function isWorthScattering({ start, end }: Column, order: Int32Array): boolean {
  if (order.length <= PROBE_ENTRIES) return false;
  let broken = 0;
  let short = 0;
  for (let probe = 0; probe < PROBES; probe++) {
    const from = Math.floor((probe * (order.length - PROBE_ENTRIES)) / PROBES);
    let length = 1;
    while (length < PROBE_ENTRIES && order[from + length] === order[from] + length) length++;
    if (length < PROBE_ENTRIES) broken++;
    for (let i = from; i < from + PROBE_LENGTHS; i++) if (end[order[i]] - start[order[i]] < LEAST_ENTRY_BYTES) short++;
  }
  return 2 * broken > PROBES && short <= MAX_SHORT_SHARE * PROBES * PROBE_LENGTHS;
}

const scatterOf = boundToColumn(createScatter);

/**
 * Does what `gather` does, but reads the entries as they lie and writes each to its place. A processor waits for a read
 * that misses the cache, and not for a write: 100-byte lines take 21 ns in place of 41.
 */
export function scatter(column: Column, order: Int32Array, ending: Ending, out: Bytes, offsets?: Int32Array): void {
  scatterOf(column, out.view)(column, order, ending, out, offsets);
}

function createScatter(starts: Int32Array, ends: Int32Array, entries: DataView, view: DataView): typeof scatter {
  const placeOf = new Int32Array(starts.length);

  function findPlaces(order: Int32Array, gap: number, offsets?: Int32Array): number {
    const start = starts;
    const end = ends;
    const places = placeOf;
    const count = order.length | 0;
    let at = 0;
    gap |= 0;
    for (let i = 0; i < count; i++) {
      const id = order[i];
      places[id] = at;
      at = (at + end[id] - start[id] + gap) | 0;
      if (offsets !== undefined) offsets[(i + 1) | 0] = at;
    }
    return at;
  }

  /** Copies entries as doubles. Returns the number of the first that is too short or long for that, or spells a NaN. */
  function copyToPlaces(first: number, count: number, base: number, ending: Ending): number {
    const start = starts;
    const end = ends;
    const source = entries;
    const target = view;
    const places = placeOf;
    const endingWord = wordEndingWith(ending) | 0;
    const endingShift = (ending.length - 4) | 0;
    let id = first | 0;
    for (base |= 0, count |= 0; id < count; id++) {
      const place = places[id];
      if (place === LEFT_OUT) continue;
      const at = (base + place) | 0;
      const from = start[id];
      const length = (end[id] - from) | 0;
      if ((length - LEAST_ENTRY_BYTES) >>> 0 >= LONG_ENTRY_BYTES) break;
      target.setInt32((at + length + endingShift) | 0, endingWord, true);
      // From the end back, in halves that overlap at the start, since a byte too many would be a neighbour's.
      for (let left = length; left > 0; left = (left - 32) | 0) {
        const one = (left - 32) & ~((left - 32) >> 31);
        const two = (left - 16) & ~((left - 16) >> 31);
        const a = source.getFloat64((from + one) | 0, true);
        const b = source.getFloat64((from + one + 8) | 0, true);
        const c = source.getFloat64((from + two) | 0, true);
        const d = source.getFloat64((from + two + 8) | 0, true);
        if (a !== a || b !== b || c !== c || d !== d) return id;
        target.setFloat64((at + one) | 0, a, true);
        target.setFloat64((at + one + 8) | 0, b, true);
        target.setFloat64((at + two) | 0, c, true);
        target.setFloat64((at + two + 8) | 0, d, true);
      }
    }
    return id;
  }

  return (column, order, ending, out, offsets) => {
    const { start, end, bytes, count } = column;
    if (order.length < count) placeOf.fill(LEFT_OUT, 0, count);
    const size = findPlaces(order, ending.length, offsets);
    for (let id = 0; (id = copyToPlaces(id, count, out.length, ending)) < count; id++) {
      const at = out.length + placeOf[id];
      const from = start[id];
      const length = end[id] - from;
      copyExactly(bytes, from, length, out, at);
      for (let i = 0; i < ending.length; i++) out.buffer[at + length + i] = ending.word >> (8 * i);
    }
    out.length += size;
  };
}
