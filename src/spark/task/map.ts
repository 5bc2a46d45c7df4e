import type { Platform } from '../../engine';
import {
  Batch,
  type Column,
  compareBytes,
  type KeyEncoder,
  LF,
  loadAssigner,
  PARTITION_PREFIX_BYTES,
  SKIPPED_PARTITION,
  skipsUnreadable,
  SPACE,
} from '../../engine/stages';
import type { BlockNote } from '../notes';
import type { Plan } from '../plan';
import { BASE64, encode, ORDINAL_BYTES, ORDINAL_CHARACTERS, PART_DIGITS, SORTABLE } from '../wire';
import type { BlockConsumer } from './scanner';

/** All of a row but its key and record, and what rounding those up adds. */
const ROW_OVERHEAD = PART_DIGITS + ORDINAL_CHARACTERS + 8;

/** Turns each record into a row for Spark's shuffle. */
export async function mapper(
  plan: Plan,
  platform: Platform,
  encoder: KeyEncoder,
  write: (bytes: Buffer) => void,
): Promise<BlockConsumer> {
  const assign = (await loadAssigner(encoder, plan.partitioning, platform)) ?? rangeAssigner(plan);
  const emit = (batch: Batch, { block, records }: BlockNote): void => write(rowsOf(batch, block, records, plan.parts));
  return {
    titles: (rows, note) => emit(keyless(rows, SKIPPED_PARTITION), note),
    records(batch, note) {
      assign(batch);
      emit(batch, note);
    },
    end: (note) => emit(keyless([Buffer.from(JSON.stringify(note))], plan.parts + 1), note),
  };
}

/** Like `loadAssigner`'s, for boundaries: the engine searches those in sorted runs, which a map task does not have. */
function rangeAssigner({ boundaries, reading }: Plan): (batch: Batch) => void {
  const edges = new Batch();
  for (const boundary of boundaries) edges.add(Buffer.from(boundary, 'base64'));
  const skips = skipsUnreadable(reading);
  return ({ keys, unreadable }) => {
    const { view } = keys.bytes;
    for (let i = 0; i < keys.count; i++) {
      view.setUint16(
        keys.start[i],
        countUpTo(edges.records, view, keys.start[i] + PARTITION_PREFIX_BYTES, keys.end[i]),
      );
    }
    if (skips) for (const index of unreadable) view.setUint16(keys.start[index], SKIPPED_PARTITION);
  };
}

/** How many of the sorted `edges` are at or before the key. */
function countUpTo(edges: Column, view: DataView, start: number, end: number): number {
  let low = 0;
  for (let high = edges.count; low < high;) {
    const middle = (low + high) >>> 1;
    if (compareBytes(edges.bytes.view, edges.start[middle], edges.end[middle], view, start, end) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Records that go to `partition` in input order, ahead of any with a key, and are never duplicates. */
function keyless(records: Uint8Array[], partition: number): Batch {
  const batch = new Batch();
  batch.keys.bytes.append(Uint8Array.of(partition >> 8, partition));
  for (const record of records) {
    batch.add(record);
    batch.keys.push(0, PARTITION_PREFIX_BYTES);
  }
  return batch;
}

function rowsOf({ records, keys }: Batch, block: number, firstIndex: number, skipped: number): Buffer {
  const bytes = Math.ceil(((keys.bytes.length + records.bytes.length) * 4) / 3) + records.count * ROW_OVERHEAD;
  const out = Buffer.allocUnsafe(bytes);
  const ordinal = Buffer.alloc(ORDINAL_BYTES);
  ordinal.writeUInt32BE(block);
  let at = 0;
  for (let i = 0; i < records.count; i++) {
    let part = keys.bytes.view.getUint16(keys.start[i]);
    if (part === SKIPPED_PARTITION) part = skipped;
    for (let digit = PART_DIGITS - 1; digit >= 0; digit--, part = (part / 10) | 0) out[at + digit] = 0x30 + (part % 10);
    at += PART_DIGITS;
    out[at++] = SPACE;
    at = encode(SORTABLE, keys.bytes.buffer, keys.start[i] + PARTITION_PREFIX_BYTES, keys.end[i], out, at);
    out[at++] = SPACE;
    ordinal.writeUIntBE(firstIndex + i, 4, ORDINAL_BYTES - 4);
    at = encode(SORTABLE, ordinal, 0, ORDINAL_BYTES, out, at);
    out[at++] = SPACE;
    at = encode(BASE64, records.bytes.buffer, records.start[i], records.end[i], out, at);
    out[at++] = LF;
  }
  return out.subarray(0, at);
}
