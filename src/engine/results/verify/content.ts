import { SortError } from '../../base/errors';
import { SKIPPED_FILE } from '../../base/file-names';
import type { InputSchema } from '../../base/input-schema';
import type { Input } from '../../base/job';
import { storedBytes } from '../../input/open-inputs';
import type { SplitReader } from '../../input/split-reader';
import { KeyEncoder } from '../../records/keys/key-encoder';
import { Batch } from '../../records/sort/batch';
import { FingerprintSet, Repeats } from './fingerprint';
import { INPUT, Ledger, OUTPUT, type Side } from './ledger';
import { LogLines } from './log-lines';
import { type Block, Fault, type Reader, type Visitor } from './reader';

/** As many as a set of 64 MiB holds. A `unique` job with more keys has its inputs read once for each share of them. */
const KEYS_PER_READING = 5_000_000;

export interface Readings {
  ofParts: InputSchema;
  ofInputs: InputSchema;
}

interface Comparison extends Readings {
  inputs: Input[];
  unique: boolean;
  /** The number of records in the parts. */
  records: number;
}

/** Checks that the parts and `_skipped` hold exactly the inputs' records, or in a `unique` job the first of each key. */
export async function checkContent(
  comparison: Comparison,
  reader: Reader,
  keysPerReading = KEYS_PER_READING,
): Promise<void> {
  const { inputs, ofInputs, unique, records } = comparison;
  const foreign = !reader.folder.listing.report;
  const shares = unique ? Math.max(1, Math.ceil(records / keysPerReading)) : 1;
  const readsOnce = storedBytes(inputs, reader.context.platform.files) === undefined;
  if (readsOnce && shares > 1) {
    throw new SortError('limit', 'A unique job this large needs its inputs read several times. Give them as files.');
  }
  const log = ofInputs.format === 'log' ? new LogLines(ofInputs, !readsOnce) : undefined;
  if (log && !readsOnce) await reader.readInputs(inputs, ofInputs, (block) => log.learnBanners(block));

  const fill = async (ledger: Ledger): Promise<Ledger> => {
    const into = (side: Side): Enter =>
      log
        ? (block, index) => log.enter(ledger, block, index, side)
        : (block, index) => ledger.enter(block, block.batch.records.start[index], block.batch.records.end[index], side);
    for (let share = 0; share < shares; share++) {
      const visit = unique ? firstOfEachKey(into(INPUT), comparison, share, shares) : everyRecord(into(INPUT));
      const source = await reader.readInputs(inputs, ofInputs, visit);
      if (share === 0) enterStrayRows(ledger, source);
    }
    await reader.readParts(comparison.ofParts, everyRecord(into(OUTPUT)));
    await enterSkipped(ledger, comparison.ofParts, reader);
    return ledger;
  };

  const bucket = (await fill(new Ledger(foreign))).unbalancedBucket();
  if (bucket === undefined) return;
  const difference = readsOnce ? undefined : (await fill(new Ledger(foreign, bucket))).difference();
  throw difference ?? new Fault('The output does not hold the same records as the inputs.');
}

type Enter = (block: Block, index: number) => void;

function everyRecord(enter: Enter): Visitor {
  return (block) => {
    for (let i = 0; i < block.batch.records.count; i++) enter(block, i);
  };
}

function everyLine(ledger: Ledger, side: Side): Visitor {
  return everyRecord((block, i) => {
    const { start, end } = block.batch.records;
    ledger.enterLines(block, start[i], end[i], side);
  });
}

async function enterSkipped(ledger: Ledger, reading: InputSchema, reader: Reader): Promise<void> {
  if (!reader.folder.listing.files.has(SKIPPED_FILE)) return;
  const asLines: InputSchema = { ...reading, format: 'lines', header: undefined, columns: undefined, preambleLines: 0 };
  await reader.readParts(asLines, everyLine(ledger, OUTPUT), [SKIPPED_FILE]);
}

function enterStrayRows(ledger: Ledger, { strayRows }: SplitReader): void {
  const batch = new Batch();
  for (const { bytes, place } of strayRows) {
    batch.clear();
    batch.add(bytes);
    everyLine(ledger, INPUT)({ batch, placeOf: () => place });
  }
}

/** A visitor that enters what a `unique` job keeps, of the keys that fall to `share`. */
function firstOfEachKey(
  enter: Enter,
  { ofInputs: reading, records }: Comparison,
  share: number,
  shares: number,
): Visitor {
  const encoder = new KeyEncoder(reading, { flagged: true });
  const repeats = new Repeats(encoder);
  const { fingerprint } = repeats;
  const seen = new FingerprintSet(records / shares);
  return (block) => {
    encoder.encode(block.batch);
    repeats.load(block.batch);
    for (let i = 0; i < block.batch.records.count; i++) {
      const mayRepeat = repeats.take(i);
      if ((fingerprint.high >>> 1) % shares === share && (!mayRepeat || seen.add(fingerprint))) enter(block, i);
    }
  };
}
