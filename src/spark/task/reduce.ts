import { crc32 } from 'node:zlib';
import { Bytes } from '../../engine/bytes';
import { bomOf, loadEncoder } from '../../engine/input/encoding';
import { LF, SPACE } from '../../engine/input/search';
import { Keyer } from '../../engine/keys/keyer';
import { shownKeyOf } from '../../engine/output/key-text';
import type { KeyRun, PartNote } from '../notes';
import type { Plan } from '../plan';
import { COPIES, decode, noteLine, ORDINAL_CHARACTERS, PART_DIGITS, SPARED, wholeLines } from '../wire';
import { KeyRuns } from './key-runs';

const STRETCH_BYTES = 256 * 1024;
/** For the whole job. A part keeps between half of its share and all of it. */
const DISTRIBUTION_POINTS = 1024;
const ORDER_CHARACTERS = 200;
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
  for (const [, note] of rows.toString('latin1').matchAll(/ ([\w+/]+)!/g)) write(`#${note}\n`);
}

class PartWriter {
  private readonly text = new Bytes();
  private readonly totals = { records: 0, duplicates: 0, length: 0, checksum: 0 };
  private readonly keyer: Keyer;
  private readonly eol: Buffer;
  private readonly isSkipped: boolean;
  private readonly runs: KeyRuns;
  /** Goes in front of the first stretch. */
  private head: Uint8Array;
  private first?: Buffer;
  /** The last row that was written, and the records so far with its key. */
  private lastRows: Buffer = Buffer.alloc(0);
  private keyStart = 0;
  private keyEnd = 0;
  private run = 0;

  constructor(
    private readonly plan: Plan,
    private readonly part: number,
    private readonly write: Write,
    private readonly encode?: (utf8: Uint8Array) => Uint8Array,
  ) {
    this.keyer = new Keyer(plan.reading);
    this.eol = Buffer.from(plan.reading.eol);
    this.isSkipped = part === plan.parts;
    this.head = this.isSkipped ? bomOf(plan.reading) : Buffer.from(plan.head, 'base64');
    this.runs = new KeyRuns(Math.max(4, Math.ceil(DISTRIBUTION_POINTS / plan.parts)), () => this.lastKey());
  }

  add(rows: Buffer): void {
    const { text, totals, eol } = this;
    const dropsEqualKeys = this.plan.duplicates === 'key';
    text.reserve(rows.length);
    for (let at = 0; at < rows.length; at++) {
      const keyStart = at + KEY_START;
      let keyEnd = keyStart;
      while (rows[keyEnd] !== SPACE) keyEnd++;
      const recordStart = text.length;
      at = decode(rows, keyEnd + KEY_TO_RECORD, text);
      const mark = rows[at];
      let copies = 0;
      if (mark === COPIES) while (rows[++at] !== LF) copies = copies * 10 + rows[at] - 0x30;
      while (rows[at] !== LF) at++;

      const repeats = this.repeatsKey(rows, keyStart, keyEnd);
      if (repeats && dropsEqualKeys && mark !== SPARED) {
        text.length = recordStart;
        totals.duplicates++;
        continue;
      }
      if (copies > 1) totals.duplicates += copies - 1;
      if (!repeats) this.endRun();
      this.lastRows = rows;
      this.keyStart = keyStart;
      this.keyEnd = keyEnd;
      this.run++;
      if (totals.records++ === 0) this.first = this.lastRecord();
      for (let i = 0; i < eol.length; i++) text.buffer[text.length++] = eol[i];
    }
    if (text.length >= STRETCH_BYTES) this.flush();
  }

  end(): void {
    this.endRun();
    this.flush();
    const { distribution, longest } = this.runs;
    const [first = '', last = ''] = [this.first, this.lastRecord()].map((record) => record?.toString('base64'));
    const note: PartNote = { part: this.part, ...this.totals, first, last, distribution, longest };
    this.write(noteLine(note));
  }

  /** Neighbouring keys differ late, so it compares from the end. */
  private repeatsKey(rows: Buffer, start: number, end: number): boolean {
    const { lastRows, keyStart } = this;
    if (this.run === 0 || end - start !== this.keyEnd - keyStart) return false;
    for (let i = end - start - 1; i >= 0; i--) if (rows[start + i] !== lastRows[keyStart + i]) return false;
    return true;
  }

  private endRun(): void {
    if (this.run > 0 && !this.isSkipped) this.runs.add(this.run);
    this.run = 0;
  }

  private lastRecord(): Buffer {
    const start = this.keyEnd + KEY_TO_RECORD;
    const record = new Bytes();
    record.reserve(this.lastRows.indexOf(LF, start) - start);
    decode(this.lastRows, start, record);
    return record.content();
  }

  private lastKey(): Omit<KeyRun, 'records'> {
    const order = this.lastRows.toString(
      'latin1',
      this.keyStart,
      Math.min(this.keyEnd, this.keyStart + ORDER_CHARACTERS),
    );
    return { key: shownKeyOf(this.keyer, this.lastRecord()), order };
  }

  private flush(): void {
    const { text, totals } = this;
    if (text.length === 0) return;
    const bytes = Buffer.concat([this.head, this.encode?.(text.content()) ?? text.content()]);
    totals.length += bytes.length;
    totals.checksum = crc32(bytes, totals.checksum);
    this.write(`${bytes.toString('base64', 0, bytes.length - 1)}\n`);
    this.head = new Uint8Array(0);
    text.length = 0;
  }
}
