import { SortError } from '../../errors';
import type { InputSet } from '../../input/input-set';
import { storedBytes } from '../../input/open-inputs';
import type { Input } from '../../job';
import { Keyer } from '../../keys/keyer';
import type { Reading } from '../../reading';
import { Batch } from '../../sort/batch';
import { Fault } from './fault';
import { Fingerprint, FingerprintSet } from './fingerprint';
import type { Readings } from './foreign';
import { INPUT, Ledger, OUTPUT, type Side } from './ledger';
import type { Identity } from './order';
import { fileInputs, type Reader, type Stretch } from './reader';

/** As many as a set of 64 MiB holds. A `unique` job with more keys has its inputs read once for each share of them. */
const KEYS_PER_READING = 5_000_000;

export interface Comparison extends Readings {
  inputs: Input[];
  parts: string[];
  skipped?: string;
  unique?: Identity;
  /** The number of records in the parts. */
  records: number;
  /** Whether another program wrote the parts. */
  foreign: boolean;
}

/** Checks that the parts and `_skipped` hold exactly the inputs' records, or in a `unique` job the first of each key. */
export async function checkContent(
  comparison: Comparison,
  reader: Reader,
  keysPerReading = KEYS_PER_READING,
): Promise<void> {
  const { inputs, unique, records, foreign } = comparison;
  const shares = unique ? Math.max(1, Math.ceil(records / keysPerReading)) : 1;
  const readsOnce = storedBytes(inputs) === undefined;
  if (readsOnce && shares > 1) {
    throw new SortError('limit', 'A unique job this large needs its inputs read several times. Give them as files.');
  }
  const fill = async (ledger: Ledger): Promise<Ledger> => {
    for (let share = 0; share < shares; share++) await enterInputs(ledger, comparison, share, shares, reader);
    await enterOutput(ledger, comparison, reader);
    return ledger;
  };

  const bucket = (await fill(new Ledger(foreign))).unbalancedBucket();
  if (bucket === undefined) return;
  const difference = readsOnce ? undefined : (await fill(new Ledger(foreign, bucket))).difference();
  throw difference ?? new Fault('The output does not hold the same records as the inputs.');
}

function enterRecord(ledger: Ledger, stretch: Stretch, index: number, side: Side, byLine: boolean): void {
  const { start, end } = stretch.batch.records;
  if (byLine) ledger.enterLines(stretch, start[index], end[index], side);
  else ledger.enter(stretch, start[index], end[index], side);
}

function enterAll(ledger: Ledger, stretch: Stretch, side: Side, byLine: boolean): void {
  for (let i = 0; i < stretch.batch.records.count; i++) enterRecord(ledger, stretch, i, side, byLine);
}

/** A log's banner sorts with the entry below it, but in the output reads as the tail of the entry above. */
const regroups = ({ format }: Reading): boolean => format === 'log';

async function enterOutput(
  ledger: Ledger,
  { parts, skipped, ofParts: reading }: Comparison,
  reader: Reader,
): Promise<void> {
  for (const part of parts) {
    await reader.read(fileInputs([part]), reading, (stretch) => enterAll(ledger, stretch, OUTPUT, regroups(reading)));
  }
  if (skipped === undefined) return;
  const asLines: Reading = { ...reading, format: 'lines', header: undefined, columns: undefined };
  await reader.read(fileInputs([skipped]), asLines, (stretch) => enterAll(ledger, stretch, OUTPUT, true));
}

async function enterInputs(
  ledger: Ledger,
  comparison: Comparison,
  share: number,
  shares: number,
  reader: Reader,
): Promise<void> {
  const { inputs, ofInputs: reading, unique } = comparison;
  const visit = unique
    ? firstOfEachKey(ledger, comparison, share, shares)
    : (stretch: Stretch) => enterAll(ledger, stretch, INPUT, regroups(reading));
  const source = await reader.read(inputs, reading, visit);
  if (share === 0) enterStrayRows(ledger, source);
}

function enterStrayRows(ledger: Ledger, { strayRows }: InputSet): void {
  const batch = new Batch();
  for (const { bytes, place } of strayRows) {
    batch.clear();
    batch.add(bytes);
    enterAll(ledger, { batch, placeOf: () => place }, INPUT, true);
  }
}

/** A visitor that enters what a `unique` job keeps, of the keys that fall to `share`. */
function firstOfEachKey(
  ledger: Ledger,
  { ofInputs: reading, unique, records }: Comparison,
  share: number,
  shares: number,
): (stretch: Stretch) => void {
  const keyer = new Keyer(reading);
  const seen = new FingerprintSet(records / shares);
  const fingerprint = new Fingerprint();
  return (stretch) => {
    const { batch } = stretch;
    keyer.encode(batch);
    const { start, end, count, bytes } = unique === 'key' ? batch.keys : batch.records;
    for (let i = 0, nextUnreadable = 0; i < count; i++) {
      const isUnreadable = batch.unreadable[nextUnreadable] === i;
      if (isUnreadable) nextUnreadable++;
      fingerprint.take(bytes.view, start[i], end[i]);
      if ((fingerprint.high >>> 1) % shares !== share) continue;
      if (isUnreadable || seen.add(fingerprint)) enterRecord(ledger, stretch, i, INPUT, regroups(reading));
    }
  };
}
