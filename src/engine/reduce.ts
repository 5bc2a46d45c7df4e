import type { Engine } from './engine';
import { bomOf, loadEncoder } from './input/encoding';
import type { InputSet } from './input/input-set';
import { finalMerge, type FinalMergeOptions } from './merge/final-merge';
import { type Segment, sum } from './merge/run';
import { MAX_TRACED_RECORDS, Tracer } from './merge/tracer';
import { partName, SKIPPED_FILE } from './output/names';
import type { StagedOutput } from './output/staged-output';
import { TextFile } from './output/text-file';
import { type Cut, type Cuttable, rankOf, segmentsBetween } from './partition/cut';
import type { MergeReport } from './report';
import type { Repeats } from './tasks/task';

export interface ReduceJob {
  inputs: InputSet;
  output: StagedOutput;
  /** Whether the output is a folder of parts, and not one text. */
  inParts: boolean;
  /** The records for the parts. Those after its end are skipped. */
  space: Cuttable;
  cuts: Cut[];
  unique?: Repeats;
}

export interface Reduced {
  parts: TextFile[];
  merges: MergeReport[];
  /** Records and title rows in `_skipped`, or title rows that follow the one text. */
  skipped: number;
}

/** Merges each partition into its file. */
export async function reduce(engine: Engine, job: ReduceJob): Promise<Reduced> {
  const { merger, journal, settings, disk, keyer } = engine;
  const { inputs, output, inParts, space } = job;
  const { reading, strayRows } = inputs;
  const encode = (await loadEncoder(reading)) ?? ((utf8: Uint8Array) => utf8);
  const strayText = encode(Buffer.concat(strayRows.flatMap(({ bytes }) => [bytes, Buffer.from(reading.eol)])));
  const edges = [space.start, ...job.cuts, space.end];
  const total = sum(space.runs, ({ count }) => count);
  const options: FinalMergeOptions = {
    retainLimit: Math.floor((settings.memory * settings.reduceBufferPercent) / (edges.length - 1)),
    unique: job.unique,
    tracer: inParts && total <= MAX_TRACED_RECORDS ? new Tracer(merger.reader, keyer) : undefined,
  };
  const merges: MergeReport[] = [];
  let merged = 0;
  const onRecords = (count: number): void => journal.progress('merge', (merged += count) / total);

  /** Writes `head`, the merged segments and `tail`. The file is closed by the time the pipeline has drained. */
  async function write(name: string, head: Uint8Array, segments: Segment[], tail?: Uint8Array): Promise<TextFile> {
    await merger.pipeline.room();
    const text = new TextFile(output.create(name), disk, { checksummed: inParts, onRecords });
    text.append(Buffer.concat([bomOf(reading), head]));
    journal.log(`Reducing into ${inParts ? name : text.file.name}, with ${options.retainLimit} bytes to retain`);
    merges.push(await finalMerge(engine, segments, text, options));
    merger.pipeline.after(() => {
      if (tail) text.append(tail);
      output.close(text.file);
    });
    return text;
  }

  const parts: TextFile[] = [];
  const preamble = encode(inputs.preamble);
  for (let number = 0; number + 1 < edges.length; number++) {
    const segments = segmentsBetween(space.runs, edges[number], edges[number + 1]);
    parts.push(await write(partName(number), preamble, segments, inParts ? undefined : strayText));
  }
  let skippedFile: TextFile | undefined;
  if (inParts && (strayRows.length > 0 || rankOf(space.end) < total)) {
    const segments = space.runs.map((run, i) => ({ run, from: space.end[i], to: run.count }));
    skippedFile = await write(SKIPPED_FILE, strayText, segments);
  }
  await merger.pipeline.drain();
  return { parts, merges: merges.slice(0, parts.length), skipped: strayRows.length + (skippedFile?.records ?? 0) };
}
