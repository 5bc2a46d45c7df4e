import { sum } from 'd3-array';
import { concat, encodeUtf8 } from '../base/bytes';
import { partName, SKIPPED_FILE } from '../base/file-names';
import type { MergeReport } from '../base/report';
import { newlineOf } from '../base/search';
import { bomOf, loadEncoder } from '../input/sources/encoding';
import type { JobFacts } from '../output/build-report';
import { TextFile, type WrittenRecords } from '../output/text-file';
import type { KeySpace } from '../partition/key-space';
import type { StagedOutput } from '../platform/files';
import { KeyEncoder } from '../records/keys/key-encoder';
import type { Segment } from '../runs/run';
import type { Engine } from './engine';
import { finalMerge, type FinalMergeOptions } from './final-merge';
import type { JobInput } from './map';
import { MAX_TRACED_RECORDS, Tracer } from './tracer';

export interface ReduceJob {
  inputs: JobInput;
  output: StagedOutput;
  /** Whether the output is a folder of parts, and not one text. */
  inParts: boolean;
  /** The records for the parts. Those past its `count` are skipped. */
  space: KeySpace;
  /** The rank at which each part but the first starts. */
  starts: number[];
}

type Reduced = Pick<JobFacts, 'parts' | 'merges' | 'skipped'>;

/** Merges each partition into its file. */
export async function reduce(engine: Engine, job: ReduceJob): Promise<Reduced> {
  const { merger, journal, settings, platform } = engine;
  const { inputs, output, inParts, space } = job;
  const { reading, strayRows } = inputs;
  const encode = (await loadEncoder(reading, platform)) ?? ((utf8: Uint8Array) => utf8);
  const strayRowsText = concat(strayRows.flatMap(({ bytes }) => [bytes, encodeUtf8(reading.eol)]));
  const edges = [0, ...job.starts, space.count];
  const total = sum(space.runs, ({ count }) => count);
  const options: FinalMergeOptions = {
    retainLimit: Math.floor((settings.memory * settings.reduceBufferPercent) / (edges.length - 1)),
    tracer: inParts && total <= MAX_TRACED_RECORDS ? new Tracer(merger.reader, new KeyEncoder(reading)) : undefined,
  };
  const merges: MergeReport[] = [];
  let merged = 0;
  const onSlice = ({ records }: WrittenRecords): void => journal.progress('merge', (merged += records) / total);

  /** Writes `head`, the merged segments and `tail`. The file is closed by the time the pipeline has drained. */
  async function write(name: string, head: Uint8Array, segments: Segment[], tail?: Uint8Array): Promise<TextFile> {
    await merger.pipeline.room();
    const text = Object.assign(new TextFile(output.create(name), platform), {
      checksum: inParts ? 0 : undefined,
      onSlice,
    });
    text.append(concat([bomOf(reading), head]));
    journal.log(`Reducing into ${inParts ? name : text.file.name}, with ${options.retainLimit} bytes to retain`);
    merges.push(await finalMerge(engine, segments, (last, how) => merger.toText(last, text, how), options));
    merger.pipeline.after(() => {
      if (tail) text.append(tail);
      output.close(text.file);
    });
    return text;
  }

  const parts: TextFile[] = [];
  const preamble = encode(inputs.preamble);
  const tail = encode(tailOf(inputs, inParts ? new Uint8Array(0) : strayRowsText));
  for (let number = 0; number + 1 < edges.length; number++) {
    const segments = space.segments(edges[number], edges[number + 1]);
    parts.push(await write(partName(number), preamble, segments, tail));
  }
  let skippedFile: TextFile | undefined;
  if (inParts && (strayRows.length > 0 || space.count < total)) {
    skippedFile = await write(SKIPPED_FILE, encode(strayRowsText), space.segments(space.count, total));
  }
  await merger.pipeline.drain();
  return { parts, merges: merges.slice(0, parts.length), skipped: strayRows.length + (skippedFile?.records ?? 0) };
}

/** What follows a file's records: the input's trailer and then, on lines of their own, some stray rows. */
function tailOf({ reading, trailer = new Uint8Array(0) }: JobInput, strayRows: Uint8Array): Uint8Array {
  const lacksEnd = strayRows.length > 0 && trailer.length > 0 && trailer.at(-1) !== newlineOf(reading);
  return concat([trailer, encodeUtf8(lacksEnd ? reading.eol : ''), strayRows]);
}
