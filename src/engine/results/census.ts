import { groups, sum } from 'd3-array';
import { Bytes, Column } from '../base/bytes';
import { SortError } from '../base/errors';
import type { KeyText } from '../base/key';
import { firstNot } from '../base/search';
import { createFormat } from '../records/formats/create-format';
import { compareBytes } from '../records/sort/compare';
import { Batch } from '../records/sort/batch';
import { GOLDEN_RATIO } from '../runs/queue';
import type { Axis } from './axis';
import type { OutputFolder } from './output-folder';
import { PartReader } from './part-reader';
import { encodeBoundary } from './spelled-keys';

/** A job of up to this many records is its own sample. */
const MAX_SAMPLED = 2000;
const MAX_SAMPLE_BYTES = 2 * 2 ** 20;
const MAX_HOT_VALUES = 10;

export interface SampledRecord {
  record: Uint8Array;
  part: number;
  bar: number;
}

interface CountedPart {
  /** Knows where its blocks start. */
  reader: PartReader;
  records: number;
  bars: number[];
  /** The first and the last key. Absent in an empty part. */
  ends?: [Uint8Array, Uint8Array];
}

/**
 * Exact figures of a finished job, from its sorted parts. It reads them through once, a block between pauses, and
 * looks at only a few keys in each block. After that, a rank costs a binary search.
 */
export class Census {
  private counting?: Promise<{ parts: CountedPart[]; sample: SampledRecord[] }>;
  private controller = new AbortController();

  constructor(
    private readonly folder: OutputFolder,
    private readonly axis: Axis,
  ) {}

  /** Ends what is being read. A later question starts it again. */
  stop(): void {
    this.controller.abort(new SortError('cancelled', 'Cancelled.'));
    this.controller = new AbortController();
  }

  /** For each part, its records in each bar of the chart. */
  async bars(): Promise<number[][]> {
    return (await this.sortedParts()).map(({ bars }) => bars);
  }

  /** Records at even distances through the parts. */
  async sample(): Promise<SampledRecord[]> {
    return (await this.count()).sample;
  }

  /** For each boundary, the records before it, and those up to the last that equals it. */
  async ranks(keys: readonly KeyText[]): Promise<[before: number, through: number][]> {
    const { encoder, listing } = this.folder;
    const { signal } = this.controller;
    const parts = await this.sortedParts();
    const rankOf = async (isBefore: (key: Uint8Array) => boolean): Promise<number> => {
      let rank = 0;
      for (const { reader, records, ends } of parts) {
        if (!ends || !isBefore(ends[0])) continue;
        if (isBefore(ends[1])) rank += records;
        else {
          rank += await reader.search((record) => isBefore(encoder.keyOf(record)));
          await listing.platform.pause();
          signal.throwIfAborted();
        }
      }
      return rank;
    };
    const ranks: [number, number][] = [];
    for (const wanted of keys.map((key) => encodeBoundary(encoder, key))) {
      const before = await rankOf((key) => encoder.compare(key, wanted) < 0);
      ranks.push([before, await rankOf((key) => encoder.compare(key, wanted) <= 0)]);
    }
    return ranks;
  }

  /** The values of the hash field that hold at least half of an even share. The sample names them, and their parts count them. */
  async hotValues(): Promise<{ value: string; records: number }[]> {
    const { reading, contents } = this.folder;
    if (!reading.hashField) return [];
    const { signal } = this.controller;
    const { parts, sample } = await this.count();
    const locate = createFormat(reading).locator(reading.hashField);
    const [batch, values] = [new Batch(), new Column()];
    for (const { record } of sample) batch.add(record);
    locate(batch.records, values);
    const hotShare = 1 / parts.length / 2;
    const suspects = groups(sample.keys(), (id) => values.text(id))
      .filter(([, ids]) => ids.length >= Math.max(2, (sample.length * hotShare) / 2))
      .sort(([, a], [, b]) => b.length - a.length);

    const found = [];
    for (const [value, [id]] of suspects.slice(0, MAX_HOT_VALUES)) {
      const wanted = Bytes.from(value);
      let records = 0;
      for await (const [block] of this.readerOf(contents.parts[sample[id].part].name).blocks()) {
        signal.throwIfAborted();
        locate(block.batch.records, values);
        records += countEqual(values, wanted);
      }
      if (records >= hotShare * sum(parts, (part) => part.records)) found.push({ value, records });
    }
    return found.sort((a, b) => b.records - a.records);
  }

  /** A log entry's time may depend on the file that it came from. Its part then seems out of order, and cannot be searched. */
  private async sortedParts(): Promise<CountedPart[]> {
    const { parts, sample } = await this.count();
    if (sample.every(({ part, bar }, i) => part !== sample[i - 1]?.part || bar >= sample[i - 1].bar)) return parts;
    throw new SortError('bad-input', 'The records do not show their keys by themselves, so they cannot be counted.');
  }

  private count(): NonNullable<Census['counting']> {
    return (this.counting ??= this.countParts(this.controller.signal).catch((error: unknown) => {
      this.counting = undefined;
      throw error;
    }));
  }

  private async countParts(signal: AbortSignal): NonNullable<Census['counting']> {
    const { axis, folder } = this;
    const total = sum(folder.contents.parts, ({ records }) => records);
    const affordable = (total * MAX_SAMPLE_BYTES) / sum(folder.contents.parts, ({ bytes }) => bytes);
    const stride = Math.max(1, total / Math.min(MAX_SAMPLED, Math.max(1, affordable)));
    const parts: CountedPart[] = [];
    const sample: SampledRecord[] = [];
    let passed = 0;
    for (const [part, { name }] of folder.contents.parts.entries()) {
      const counted: CountedPart = { reader: this.readerOf(name), records: 0, bars: axis.chart.bars.map(() => 0) };
      for await (const [{ batch }] of counted.reader.blocks()) {
        signal.throwIfAborted();
        const { records } = batch;
        this.tally(records, counted.bars);
        for (let at; (at = rankOfSample(sample.length, stride) - passed) < records.count;) {
          sample.push({ record: records.at(at).slice(), part, bar: axis.barOf(records.at(at)) });
        }
        const keyAt = (at: number): Uint8Array => folder.encoder.keyOf(records.at(at));
        counted.ends = [counted.ends?.[0] ?? keyAt(0), keyAt(records.count - 1)];
        counted.records += records.count;
        passed += records.count;
      }
      parts.push(counted);
    }
    return { parts, sample };
  }

  private tally(records: Column, bars: number[]): void {
    const barAt = (at: number): number => this.axis.barOf(records.at(at));
    const last = barAt(records.count - 1);
    for (let from = 0; from < records.count;) {
      const bar = barAt(from);
      const left = records.count - from;
      const count = bar === last ? left : firstNot(left, (i) => barAt(from + i) <= bar);
      if (bar < bars.length) bars[bar] += count;
      from += count;
    }
  }

  /** Not the folder's own reader, which yields only the blocks that no other call has seen. */
  private readerOf(name: string): PartReader {
    return new PartReader(this.folder, name, this.folder.reading);
  }
}

/** Somewhere in its stride, since a fixed step through sorted numbers could meet only the even ones. */
function rankOfSample(number: number, stride: number): number {
  return Math.floor(number * stride) + Math.floor(Math.floor(stride) * ((number * number * GOLDEN_RATIO) % 1));
}

function countEqual({ bytes: { view }, start, end, count }: Column, wanted: Bytes): number {
  let equal = 0;
  for (let i = 0; i < count; i++)
    if (compareBytes(view, start[i], end[i], wanted.view, 0, wanted.length) === 0) equal++;
  return equal;
}
