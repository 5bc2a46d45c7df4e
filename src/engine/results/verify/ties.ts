import { CR, LF } from '../../base/ascii';
import type { Input } from '../../base/job';
import type { Report } from '../../base/report';
import { findEither } from '../../base/search';
import { counted } from '../../base/wording';
import { listInputs } from '../../input/sources/list';
import type { Files } from '../../platform/files';
import { findInEntry } from '../../records/formats/log';
import { StampFinder } from '../../records/formats/stamp';
import { KeyEncoder } from '../../records/keys/key-encoder';
import { isCollated } from '../../records/keys/types';
import { Fingerprint } from '../../records/sort/fingerprint';
import { chained, FingerprintSet, NOT_HELD } from './fingerprint';
import { quoteKey } from './order';
import { type Block, Fault, type Reader, type Visitor } from './reader';

/** As many as tables of 32 MiB hold. */
const MAX_TIED_KEYS = 1_000_000;

/**
 * Checks that the records of each key stand in input order. The parts must be known to be in order, and to hold the
 * inputs' records. Returns a note if some ties went unchecked.
 */
export async function checkTies(
  inputs: Input[],
  report: Report,
  reader: Reader,
  maxKeys = MAX_TIED_KEYS,
): Promise<string | undefined> {
  const obstacle = findObstacle(inputs, report, reader.context.platform.files);
  if (obstacle) return `The order of equal keys is not checked ${obstacle}.`;
  const ties = new Ties(report, reader, Math.min(maxKeys, report.records.written));
  await ties.gather();
  if (ties.count > 0 && !(await ties.match(inputs))) {
    if (ties.sawHiddenStamp) return 'The order of equal keys is not checked where a banner has other line ends.';
    await ties.blame();
  }
  return ties.count > maxKeys
    ? `The order of equal keys is checked only for the first ${counted(maxKeys, 'key')} with ties.`
    : undefined;
}

function findObstacle(inputs: Input[], { options, reading, inputs: sorted }: Report, files: Files): string | undefined {
  if (options.partitioner === 'script' || reading.hashField) return 'where they may lie in different parts';
  if (reading.keys.some(isCollated)) return 'under a locale key';
  if (reading.format === 'log' && !reading.keys.every(({ field }) => field.path)) return 'in a log sorted by its words';
  const given = listInputs(inputs, files);
  const areTheJobs =
    given.length === sorted.length &&
    given.every(
      ({ kind, name, bytes }, i) =>
        (kind === 'file' || kind === 'text') &&
        bytes === sorted[i].bytes &&
        files.paths.basename(name) === files.paths.basename(sorted[i].name),
    );
  return areTheJobs ? undefined : "unless the inputs are the job's own files, in its order";
}

/** For each key whose records differ, a hash of them in the parts' order, and one in the inputs'. */
class Ties {
  /** The keys met, held or not. */
  count = 0;
  /** Whether a stamp follows a banner's line end that is none in the parts, and so starts no entry there. */
  sawHiddenStamp = false;
  private readonly encoder: KeyEncoder;
  private readonly keys: FingerprintSet;
  private readonly inParts: Int32Array;
  private readonly inInputs: Int32Array;
  private readonly key = new Fingerprint();

  constructor(
    private readonly report: Report,
    private readonly reader: Reader,
    private readonly maxKeys: number,
  ) {
    this.encoder = new KeyEncoder(report.reading, { untied: true });
    this.keys = new FingerprintSet(maxKeys);
    this.inParts = new Int32Array(this.keys.size);
    this.inInputs = new Int32Array(this.keys.size);
  }

  async gather(): Promise<void> {
    const { key, keys } = this;
    const run = { key: new Fingerprint(), first: 0, chain: 0, differs: false };
    const endRun = (): void => {
      if (!run.differs || this.count++ >= this.maxKeys) return;
      keys.add(run.key);
      this.inParts[keys.indexOf(run.key)] = run.chain;
    };
    await this.visit('parts', (record) => {
      if (key.high !== run.key.high || key.low !== run.key.low) {
        endRun();
        run.key.high = key.high;
        run.key.low = key.low;
        run.first = record;
        run.chain = 0;
        run.differs = false;
      }
      run.differs ||= record !== run.first;
      run.chain = chained(run.chain, record);
    });
    endRun();
  }

  async match(inputs: Input[]): Promise<boolean> {
    const { inInputs } = this;
    await this.visit(inputs, (record) => {
      const at = this.keys.indexOf(this.key);
      if (at !== NOT_HELD) inInputs[at] = chained(inInputs[at], record);
    });
    return inInputs.every((chain, at) => chain === this.inParts[at]);
  }

  /** Throws at the first record of the first key that does not match. */
  async blame(): Promise<void> {
    await this.visit('parts', (_, block, index) => {
      const at = this.keys.indexOf(this.key);
      if (at === NOT_HELD || this.inParts[at] === this.inInputs[at]) return;
      const { records } = block.batch;
      const shown = quoteKey(this.encoder, records.at(index));
      throw new Fault(`The records with the key ${shown} are not in input order.`, block.placeOf(records.start[index]));
    });
  }

  /** Shows `visitor` each record's hash, with its key's in `this.key`. */
  private async visit(
    source: Input[] | 'parts',
    visitor: (record: number, block: Block, index: number) => void,
  ): Promise<void> {
    const { encoder, key } = this;
    const { reading } = this.report;
    const record = new Fingerprint();
    // A log's banner changes entries in the output, so there only the rest of the stamp's line counts.
    const stamps = reading.format === 'log' ? new StampFinder(reading.stamps) : undefined;
    const strayEnd = reading.eol === '\r' ? LF : CR;
    const visit: Visitor = (block) => {
      // The parts cannot show what an entry's place in its file adds to its stamp, so that is left out on both sides.
      block.batch.records.stamps = undefined;
      encoder.encode(block.batch);
      const { records, keys } = block.batch;
      const { buffer, view } = records.bytes;
      for (let i = 0; i < records.count; i++) {
        if (stamps && !findInEntry(stamps, records.bytes, records.start[i], records.end[i])) continue;
        const start = stamps ? stamps.start : records.start[i];
        let end = stamps ? findEither(view, start, records.end[i], LF, CR) : records.end[i];
        if (source !== 'parts') this.sawHiddenStamp ||= lastLineEnd(buffer, records.start[i], start) === strayEnd;
        while (end > start && buffer[end - 1] === CR) end--;
        record.take(view, start, end);
        key.take(keys.bytes.view, keys.start[i], keys.end[i]);
        visitor(record.low, block, i);
      }
    };
    await (source === 'parts' ? this.reader.readParts(reading, visit) : this.reader.readInputs(source, reading, visit));
  }
}

/** The last CR or LF in the range, if it has one. */
function lastLineEnd(bytes: Uint8Array, start: number, end: number): number | undefined {
  while (end-- > start) if (bytes[end] === CR || bytes[end] === LF) return bytes[end];
  return undefined;
}
