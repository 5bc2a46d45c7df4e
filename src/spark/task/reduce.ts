import { crc32 } from 'node:zlib';
import type { Platform } from '../../engine';
import {
  Batch,
  bomOf,
  Bytes,
  endingOf,
  endOfTie,
  gather,
  KeyEncoder,
  loadEncoder,
  MAX_SAMPLE_BYTES,
  Reducer,
  samplesWanted,
  SPACE,
  startingOrder,
} from '../../engine/stages';
import type { PartNote } from '../notes';
import type { Plan } from '../plan';
import { decode, noteLine, ORDINAL_CHARACTERS, PART_DIGITS, wholeLines } from '../wire';
import { PartSample } from './part-sample';

const STRETCH_BYTES = 256 * 1024;
const KEY_START = PART_DIGITS + 1;
const KEY_TO_RECORD = ORDINAL_CHARACTERS + 2;

type Write = (line: string) => void;

/** Turns the rows that Spark sorted for one reducer into the text of its file. */
export async function reduce(
  plan: Plan,
  platform: Platform,
  input: AsyncIterable<Buffer>,
  write: Write,
): Promise<void> {
  const encode = await loadEncoder(plan.reading, platform);
  let writer: PartWriter | undefined;
  for await (const rows of wholeLines(input)) {
    const part = Number(rows.toString('latin1', 0, PART_DIGITS));
    if (part > plan.parts) passNotes(rows, write);
    else (writer ??= new PartWriter(plan, part, write, encode)).add(rows);
  }
  writer?.end();
}

function passNotes(rows: Buffer, write: Write): void {
  for (const [, note] of rows.toString('latin1').matchAll(/ ([\w+/]+)\n/g)) write(`#${note}\n`);
}

class PartWriter {
  /** The records that are still to be written, in order. */
  private readonly batch = new Batch();
  private readonly text = new Bytes();
  private readonly totals = { records: 0, duplicates: 0, length: 0, checksum: 0 };
  private readonly encoder: KeyEncoder;
  private readonly unique?: { encoder: KeyEncoder; reducer: Reducer };
  private readonly sample: PartSample;
  /** Goes in front of the first stretch. */
  private head: Uint8Array;
  private first?: Buffer;
  /** The last record that was written, and the records so far with its key. */
  private run = { record: Buffer.alloc(0), records: 0 };
  private heldBytes = 0;

  constructor(
    private readonly plan: Plan,
    private readonly part: number,
    private readonly write: Write,
    private readonly encode?: (utf8: Uint8Array) => Uint8Array,
  ) {
    const { reading, parts } = plan;
    this.encoder = new KeyEncoder(reading);
    const encoder = new KeyEncoder(reading, { untied: true, flagged: true });
    const { repeats } = plan.reduction;
    if (repeats) this.unique = { encoder, reducer: new Reducer(encoder, repeats) };
    this.head = part === parts ? bomOf(reading) : Buffer.from(plan.head, 'base64');
    // It ends with between half of this and all of it.
    this.sample = new PartSample((2 * samplesWanted(parts)) / parts, MAX_SAMPLE_BYTES / parts);
  }

  add(rows: Buffer): void {
    const { records } = this.batch;
    records.bytes.reserve(rows.length);
    for (let at = 0; at < rows.length; at++) {
      let keyEnd = at + KEY_START;
      const isTitle = rows[keyEnd] === SPACE;
      while (rows[keyEnd] !== SPACE) keyEnd++;
      const start = records.bytes.length;
      at = decode(rows, keyEnd + KEY_TO_RECORD, records.bytes);
      if (!isTitle) records.push(start, records.bytes.length);
      else this.addTitle(records.bytes.content().subarray(start));
    }
    if (records.bytes.length >= STRETCH_BYTES + 2 * this.heldBytes) this.flush(false);
  }

  end(): void {
    this.flush(true);
    const { record, records } = this.run;
    if (records > 0) this.sample.pass(records, () => record);
    const [first = '', last] = [this.first, record].map((one) => one?.toString('base64'));
    const note: PartNote = { part: this.part, ...this.totals, first, last: last ?? '', samples: this.sample.samples };
    this.write(noteLine(note));
  }

  /** A title row has no key, and so comes before the records. */
  private addTitle(row: Uint8Array): void {
    this.text.append(Buffer.concat([row, Buffer.from(this.plan.reading.eol)]));
    this.totals.records++;
  }

  private flush(isLast: boolean): void {
    const { batch, text, totals } = this;
    const { order, held } = this.reduce(isLast);
    totals.records += order.length;
    gather(batch.records, order, endingOf(this.plan.reading.eol), text);
    if (order.length > 0) this.followKeys(order);
    batch.clear();
    for (const record of held) batch.add(record);
    this.heldBytes = batch.records.bytes.length;

    if (text.length === 0) return;
    const bytes = Buffer.concat([this.head, this.encode?.(text.content()) ?? text.content()]);
    totals.length += bytes.length;
    totals.checksum = crc32(bytes, totals.checksum);
    this.write(`${bytes.toString('base64', 0, bytes.length - 1)}\n`);
    this.head = new Uint8Array(0);
    text.length = 0;
  }

  /** Drops the repeats, and holds back the last key's records, which those to come may repeat. */
  private reduce(isLast: boolean): { order: Int32Array; held: Buffer[] } {
    const { batch, unique } = this;
    const all = startingOrder(batch.records.count).slice();
    if (!unique || all.length === 0) return { order: all, held: [] };
    unique.encoder.encode(batch);
    const order = unique.reducer.reduce(batch, all);
    this.totals.duplicates += all.length - order.length;
    const { bytes, start, end } = batch.keys;
    const last = order[order.length - 1];
    if (isLast || unique.encoder.isSpared(bytes.view, start[last], end[last])) return { order, held: [] };
    const from = order.length - endOfTie(batch.keys, order.toReversed(), 0);
    const held = Array.from(order.subarray(from), (id) => Buffer.from(batch.records.at(id)));
    return { order: order.subarray(0, from), held };
  }

  private followKeys(order: Int32Array): void {
    const { batch, encoder, sample, run } = this;
    const { records } = batch;
    this.first ??= Buffer.from(records.at(order[0]));
    const continues =
      run.records > 0 && encoder.compare(encoder.keyOf(run.record), encoder.keyOf(records.at(order[0]))) === 0;
    if (run.records > 0 && !continues) sample.pass(run.records, () => run.record);
    encoder.encode(batch);
    let from = continues ? -run.records : 0;
    for (let to; (to = endOfTie(batch.keys, order, Math.max(from, 0))) < order.length; from = to) {
      sample.pass(to - from, () => records.at(order[to - 1]));
    }
    this.run = { record: Buffer.from(records.at(order[order.length - 1])), records: order.length - from };
  }
}
