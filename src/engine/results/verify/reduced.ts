import { valueOfDigits } from '../../base/ascii';
import { Column } from '../../base/bytes';
import type { Input } from '../../base/job';
import type { Report } from '../../base/report';
import { newlineOf } from '../../base/search';
import { counted } from '../../base/wording';
import { BatchReader } from '../../input/batch-reader';
import { countsRows, CountWriter, schemaOfCounts } from '../../records/count-writer';
import { COUNT, WHOLE_TEXT } from '../../records/formats/counts';
import { createFormat } from '../../records/formats/create-format';
import { KeyEncoder } from '../../records/keys/key-encoder';
import type { Batch } from '../../records/sort/batch';
import { startingOrder } from '../../records/sort/byte-sort';
import { Fingerprint } from '../../records/sort/fingerprint';
import { idOf, Repeats } from './fingerprint';
import { INPUT, OUTPUT, type Side } from './ledger';
import { Fault, type Reader, type Visitor } from './reader';

// The checks against the inputs for jobs that write counts, or a choice of their records.

/** A table of so many fingerprints takes about 200 MiB. */
const MAX_HELD = 3_000_000;
const COUNT_BUCKETS = 2 ** 16;

export function isReduced({ options }: Report): boolean {
  return Boolean(options.count) || options.top !== undefined || options.keep === 'last';
}

/** Throws a `Fault` if the parts are not what the job must have made of these inputs. Returns a note of what went unchecked. */
export async function checkReduced(inputs: Input[], report: Report, reader: Reader): Promise<string | undefined> {
  const { options, reading, records } = report;
  if (options.count && !options.top) return checkCounts(inputs, report, reader);
  if (records.written > MAX_HELD)
    return `Over ${counted(MAX_HELD, 'record')} were chosen, too many to hold against the inputs.`;
  if (options.count) return checkCounts(inputs, report, reader);
  if (options.shuffle || reading.format === 'log' || records.skipped > 0) {
    return 'Which records were chosen is not checked for a shuffle, a log, or a job that set some aside.';
  }
  return checkChoice(inputs, report, reader);
}

/** Each input record is spelled as a count of one, so that both sides are read alike. Their weighted hashes must cancel. */
async function checkCounts(inputs: Input[], report: Report, reader: Reader): Promise<string | undefined> {
  const input = report.inputReading ?? report.reading;
  const { top } = report.options;
  const table = schemaOfCounts(input);
  const encoder = new KeyEncoder(countsRows(input) ? { ...table, keys: [WHOLE_TEXT] } : table);
  const repeats = new Repeats(encoder);
  const locateCount = createFormat(table).locator(COUNT);
  const counts = new Column();
  const balances = new Map<number, number>();
  const enter = (batch: Batch, side: Side): void => {
    encoder.encode(batch);
    repeats.load(batch);
    locateCount(batch.records, counts);
    for (let i = 0; i < counts.count; i++) {
      repeats.take(i);
      const id = top ? idOf(repeats.fingerprint) : (repeats.fingerprint.high >>> 0) % COUNT_BUCKETS;
      if (top && side === INPUT && !balances.has(id)) continue;
      const count = valueOfDigits(counts.bytes.buffer, counts.start[i], counts.end[i]);
      balances.set(id, ((balances.get(id) ?? 0) + Math.imul(side * count, repeats.fingerprint.low | 1)) | 0);
    }
  };
  await reader.readParts(report.reading, ({ batch }) => enter(batch, OUTPUT));

  const writer = new CountWriter(input);
  const rows = new BatchReader(createFormat(table));
  const text = rows.batch.records.bytes;
  await reader.readInputs(inputs, input, ({ batch }) => {
    batch.countOnce();
    rows.batch.clear();
    writer.write(batch, startingOrder(batch.records.count), text);
    rows.scan([{ from: 0, to: text.length, newline: newlineOf(table) }]);
    enter(rows.batch, INPUT);
  });
  if ([...balances.values()].some(Boolean)) throw new Fault('The counts are not those of the inputs.');
  return top ? 'The counts are checked, but not that no other key is more frequent.' : undefined;
}

/** Chooses from the inputs as the job had to, as far as the last key of the parts, and compares the sums of the hashes. */
async function checkChoice(inputs: Input[], { reading, options, records }: Report, reader: Reader): Promise<undefined> {
  const encoder = new KeyEncoder(reading, { flagged: options.unique, untied: true });
  const repeats = new Repeats(encoder);
  const record = new Fingerprint();
  type Visit = (key: Uint8Array, hash: number, repeatId?: number) => void;
  const each =
    (visit: Visit): Visitor =>
    ({ batch }) => {
      encoder.encode(batch);
      repeats.load(batch);
      const { bytes, start, end, count } = batch.records;
      for (let i = 0; i < count; i++) {
        record.take(bytes.view, start[i], end[i]);
        visit(batch.keys.at(i), record.low, options.unique && repeats.take(i) ? idOf(repeats.fingerprint) : undefined);
      }
    };

  let balance = 0;
  let last = { key: new Uint8Array(0), records: 0, repeatIds: new Set<number | undefined>() };
  await reader.readParts(
    reading,
    each((key, hash, repeatId) => {
      balance = (balance - hash) | 0;
      if (last.records === 0 || encoder.compare(key, last.key) !== 0)
        last = { key: key.slice(), records: 0, repeatIds: new Set() };
      last.records++;
      last.repeatIds.add(repeatId);
    }),
  );

  const chosen = new Map<number, number>();
  await reader.readInputs(
    inputs,
    reading,
    each((key, hash, repeatId) => {
      const order = records.written === options.top ? encoder.compare(key, last.key) : -1;
      if (order > 0 || (order === 0 && !(repeatId === undefined ? last.records-- > 0 : last.repeatIds.has(repeatId))))
        return;
      if (repeatId === undefined) balance = (balance + hash) | 0;
      else if (options.keep === 'last' || !chosen.has(repeatId)) chosen.set(repeatId, hash);
      if (chosen.size > records.written) throw wrongChoice();
    }),
  );
  for (const hash of chosen.values()) balance = (balance + hash) | 0;
  if (balance !== 0) throw wrongChoice();
  return undefined;
}

function wrongChoice(): Fault {
  return new Fault('The output does not hold the records that the job had to choose from the inputs.');
}
