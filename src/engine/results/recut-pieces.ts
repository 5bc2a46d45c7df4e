// Where new boundaries fall in the parts of a totally ordered output.
import { sum } from 'd3-array';
import type { KeyText } from '../base/key';
import { firstNot, newlineOf } from '../base/search';
import type { OutputFolder, PartView } from './output-folder';
import { PartReader } from './part-reader';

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

/** The part's start, a cut for each boundary that falls inside it, and its end. It is read only up to the last of those. */
async function cutsIn(
  folder: OutputFolder,
  part: PartView,
  boundaries: readonly Uint8Array[],
  pause: () => Promise<void>,
): Promise<Cut[]> {
  const { encoder, reading } = folder;
  const reader = new PartReader(folder, part.name, reading);
  const start: Cut = { offset: await reader.bodyOffset(), record: 0, keyBefore: null, keyAfter: part.firstKey };
  const cuts = [start];
  let block = start;
  let turn = 0;
  for await (const [{ batch }, end] of boundaries.length > 0 ? reader.blocks() : []) {
    const { records } = batch;
    const isBefore = (at: number): boolean =>
      encoder.compare(encoder.keyOf(records.at(at)), boundaries[cuts.length - 1]) < 0;
    const keyAt = (at: number): KeyText => encoder.shownKeyOf(records.at(at));
    while (cuts.length <= boundaries.length && !isBefore(records.count - 1)) {
      const at = firstNot(records.count, isBefore);
      const lineStart = at && records.bytes.buffer.lastIndexOf(newlineOf(reading), records.start[at] - 1) + 1;
      const keyBefore = at > 0 ? keyAt(at - 1) : block.keyBefore;
      cuts.push({ offset: block.offset + lineStart, record: block.record + at, keyBefore, keyAfter: keyAt(at) });
    }
    if (cuts.length > boundaries.length) break;
    block = { offset: end, record: block.record + records.count, keyBefore: keyAt(records.count - 1), keyAfter: null };
    if (++turn % 64 === 0) await pause();
  }
  return [...cuts, { offset: part.bytes, record: part.records ?? 0, keyBefore: part.lastKey, keyAfter: null }];
}
