import { crc32 } from 'node:zlib';
import { Bytes } from '../../engine/bytes';
import { bomOf, loadEncoder } from '../../engine/input/encoding';
import { SPACE } from '../../engine/input/search';
import { Keyer } from '../../engine/keys/keyer';
import { shownKeyOf } from '../../engine/output/key-text';
import { Batch } from '../../engine/sort/batch';
import { startingOrder } from '../../engine/sort/byte-sort';
import { endingOf } from '../../engine/sort/ending';
import { gather } from '../../engine/sort/gather';
import { endOfTie, Reducer } from '../../engine/sort/reducer';
import type { KeyRun, PartNote } from '../notes';
import type { Plan } from '../plan';
import { decode, noteLine, ORDINAL_CHARACTERS, PART_DIGITS, wholeLines } from '../wire';
import { KeyRuns } from './key-runs';

const STRETCH_BYTES = 256 * 1024;
/** For the whole job. A part keeps between half of its share and all of it. */
const DISTRIBUTION_POINTS = 1024;
const ORDER_BYTES = 150;
const KEY_START = PART_DIGITS + 1;
const KEY_TO_RECORD = ORDINAL_CHARACTERS + 2;

type Write = (line: string) => void;

/** Turns the rows that Spark sorted for one reducer into the text of its file. */
export async function reduce(plan: Plan, input: AsyncIterable<Buffer>, write: Write): Promise<void> {
  const encode = await loadEncoder(plan.reading);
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
  /** Its keys compare as their bytes do, whatever the direction. */
  private readonly keyer: Keyer;
  private readonly unique?: { keyer: Keyer; reducer: Reducer };
  private readonly runs: KeyRuns;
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
    this.keyer = new Keyer(reading, { prefixed: true });
    const keyer = new Keyer(reading, { untied: true, flagged: true });
    if (plan.unique) this.unique = { keyer, reducer: new Reducer(keyer) };
    this.head = part === parts ? bomOf(reading) : Buffer.from(plan.head, 'base64');
    this.runs = new KeyRuns(Math.max(4, Math.ceil(DISTRIBUTION_POINTS / parts)));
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
    if (records > 0) this.runs.add(records, () => this.name(record));
    const { distribution, longest } = this.runs;
    const [first = '', last] = [this.first, record].map((one) => one?.toString('base64'));
    const note: PartNote = { part: this.part, ...this.totals, first, last: last ?? '', distribution, longest };
    this.write(noteLine(note));
  }

  /** A title row has no key, and so comes before the records. */
  private addTitle(row: Buffer): void {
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
    unique.keyer.encode(batch);
    const order = unique.reducer.reduce(batch, all);
    this.totals.duplicates += all.length - order.length;
    const { bytes, start, end } = batch.keys;
    const last = order[order.length - 1];
    if (isLast || unique.keyer.isSpared(bytes.view, start[last], end[last])) return { order, held: [] };
    const from = order.length - endOfTie(batch.keys, order.toReversed(), 0);
    const held = Array.from(order.subarray(from), (id) => Buffer.from(batch.records.at(id)));
    return { order: order.subarray(0, from), held };
  }

  private followKeys(order: Int32Array): void {
    const { batch, keyer, runs, run } = this;
    const { records } = batch;
    this.first ??= Buffer.from(records.at(order[0]));
    const continues =
      run.records > 0 && keyer.compare(keyer.keyOf(run.record), keyer.keyOf(records.at(order[0]))) === 0;
    if (run.records > 0 && !continues) runs.add(run.records, () => this.name(run.record));
    keyer.encode(batch);
    let from = continues ? -run.records : 0;
    for (let to; (to = endOfTie(batch.keys, order, Math.max(from, 0))) < order.length; from = to) {
      runs.add(to - from, () => this.name(records.at(order[to - 1])));
    }
    this.run = { record: Buffer.from(records.at(order[order.length - 1])), records: order.length - from };
  }

  private name(record: Buffer): Omit<KeyRun, 'records'> {
    const order = Buffer.from(this.keyer.keyOf(record)).toString('hex', 0, ORDER_BYTES);
    return { key: shownKeyOf(this.keyer, record), order };
  }
}
