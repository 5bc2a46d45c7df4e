// Where new boundaries fall in the parts of a totally ordered output.
import { sum } from 'd3-array';
import type { KeyText } from '../base/key';
import { firstNot, newlineOf } from '../base/search';
import type { OutputFolder, PartView } from './output-folder';
import { PartReader } from './part-reader';

/** The formats in whose parts a record starts after every line end. */
const LINE_WISE: readonly string[] = ['lines', 'numbers', 'words', 'jsonl'];
/** A search for a boundary ends this near to it. */
const NEAR_BYTES = 2 ** 18;

/** A stretch of a file's bytes. */
export interface Piece {
  name: string;
  from: number;
  to: number;
  isPreamble?: boolean;
}

export interface NewPart {
  pieces: Piece[];
  records: number;
  firstKey: KeyText | null;
  lastKey: KeyText | null;
}

/** A place between two records of a part, with the keys on its sides. */
interface Cut {
  offset: number;
  record: number;
  keyBefore: KeyText | null;
  keyAfter: KeyText | null;
}

/** The records of an earlier part that lie between two cuts. */
interface Between {
  name: string;
  start: Cut;
  end: Cut;
}

/** The parts that some encoded boundaries give, each as soon as its end is found. `pause` is awaited now and then, and may throw to stop. */
export async function* findPieces(
  folder: OutputFolder,
  boundaries: readonly Uint8Array[],
  pause: () => Promise<void>,
): AsyncGenerator<NewPart> {
  const { encoder, contents } = folder;
  const filled = [];
  for (const part of contents.parts.filter(({ records }) => records)) {
    const [first] = await folder.reader(part.name).records(0, 1);
    const key = encoder.keyOf(first);
    filled.push({ part, partition: firstNot(boundaries.length, (i) => encoder.compare(boundaries[i], key) <= 0) });
  }
  const { name } = filled[0].part;
  const preamble = { name, from: 0, to: await folder.reader(name).bodyOffset(), isPreamble: true };
  const share: Between[] = [];
  let found = 0;
  for (const [i, { part, partition }] of filled.entries()) {
    const cuts = await cutsIn(folder, part, boundaries.slice(partition, filled[i + 1]?.partition), pause);
    for (const [j, end] of cuts.slice(1).entries()) {
      for (; found < partition + j; found++) yield partOf(preamble, share.splice(0));
      if (end.record > cuts[j].record) share.push({ name: part.name, start: cuts[j], end });
    }
  }
  for (; found <= boundaries.length; found++) yield partOf(preamble, share.splice(0));
}

function partOf(preamble: Piece, share: readonly Between[]): NewPart {
  return {
    pieces: [preamble, ...share.map(({ name, start, end }) => ({ name, from: start.offset, to: end.offset }))],
    records: sum(share, ({ start, end }) => end.record - start.record),
    firstKey: share.at(0)?.start.keyAfter ?? null,
    lastKey: share.at(-1)?.end.keyBefore ?? null,
  };
}

/**
 * The part's start, a cut for each boundary that falls inside it, and its end. The records have to be counted on one side:
 * from the start up to the last cut, or from the first cut to the end.
 */
async function cutsIn(
  folder: OutputFolder,
  part: PartView,
  boundaries: readonly Uint8Array[],
  pause: () => Promise<void>,
): Promise<Cut[]> {
  const { encoder, reading } = folder;
  const { name, bytes, records: total = 0 } = part;
  const start: Cut = {
    offset: await folder.reader(name).bodyOffset(),
    record: 0,
    keyBefore: null,
    keyAfter: part.firstKey,
  };
  const end: Cut = { offset: bytes, record: total, keyBefore: part.lastKey, keyAfter: null };
  if (boundaries.length === 0) return [start, end];

  const late = await lateOffsetBefore(folder, part, boundaries[0]);
  const reader = new PartReader(folder, name, reading);
  if (late) reader.skipTo(late);
  const cuts: Cut[] = [];
  let block = { ...start, offset: await reader.bodyOffset() };
  let turn = 0;
  for await (const [{ batch }, offset] of reader.blocks()) {
    const { records } = batch;
    const isBefore = (at: number): boolean =>
      encoder.compare(encoder.keyOf(records.at(at)), boundaries[cuts.length]) < 0;
    const keyAt = (at: number): KeyText => encoder.shownKeyOf(records.at(at));
    while (cuts.length < boundaries.length && !isBefore(records.count - 1)) {
      const at = firstNot(records.count, isBefore);
      const lineStart = at && records.bytes.buffer.lastIndexOf(newlineOf(reading), records.start[at] - 1) + 1;
      const keyBefore = at > 0 ? keyAt(at - 1) : block.keyBefore;
      cuts.push({ offset: block.offset + lineStart, record: block.record + at, keyBefore, keyAfter: keyAt(at) });
    }
    if (cuts.length === boundaries.length && !late) break;
    block = { offset, record: block.record + records.count, keyBefore: keyAt(records.count - 1), keyAfter: null };
    if (++turn % 64 === 0) await pause();
  }
  const passedOver = late ? total - block.record : 0;
  return [start, ...cuts.map((cut) => ({ ...cut, record: passedOver + cut.record })), end];
}

/** A place in the part's second half whose next record still sorts before `boundary`, as late as a short search finds one. */
async function lateOffsetBefore(
  folder: OutputFolder,
  part: PartView,
  boundary: Uint8Array,
): Promise<number | undefined> {
  const { encoder, reading } = folder;
  if (!LINE_WISE.includes(reading.format)) return undefined;
  let found: number | undefined;
  for (let low = await folder.reader(part.name).bodyOffset(), high = part.bytes; high - low > NEAR_BYTES;) {
    const middle = Math.floor((low + high) / 2);
    const next = (await new PartReader(folder, part.name, reading).skipTo(middle).records(0, 1)).at(0);
    if (next && encoder.compare(encoder.keyOf(next), boundary) < 0) found = low = middle;
    else if (found) high = middle;
    else break;
  }
  return found;
}
