import { LOG_FILE, type MergeReport, type Report, SortError } from '../../../engine';
import { Axis, Census, type OutputFolder, type PlacedKey } from '../../../engine/browse';
import type { JobView, LogView } from '../../../protocol';
import { type Applied, appliedTo } from '../saving/applied';
import type { Entry, JobRequest } from './history';

/** The panel shows the start of a longer record or log. An editor shows the rest. */
const MAX_RECORD_SHOWN = 2000;
const MAX_LOG_SHOWN = 32 * 2 ** 20;

/** A finished job, or an opened folder, ready to answer the panel's queries. */
export class OpenJob {
  readonly view: JobView;
  readonly applied: Applied[];
  private readonly axis?: Axis;
  private readonly counter?: Census;

  /** `request` is absent for a folder that the user opened. */
  constructor(
    readonly entry: Entry,
    readonly folder: OutputFolder,
    readonly request?: JobRequest,
  ) {
    const { summary, reading, parts, totallyOrdered, overlap, report } = folder.contents;
    this.applied = request && report ? appliedTo(request, report.options) : [];
    this.view = {
      id: entry.id,
      title: entry.title,
      folder: entry.folder,
      summary,
      reading,
      parts,
      totallyOrdered,
      overlap,
      saved: this.applied.map(({ view }) => view),
    };
    if (!report) return;
    this.axis = new Axis(folder.encoder, report);
    this.counter = new Census(folder, this.axis);
    this.view.chart = this.axis.chart;
    this.view.merged = summarizeMerges(report);
    // The merges can run to megabytes, so the panel asks for one at a time.
    this.view.report = Object.assign({ ...report }, { merges: undefined, parts: undefined });
  }

  get report(): Report | undefined {
    return this.folder.contents.report;
  }

  get census(): Census {
    return required(this.counter);
  }

  stopCounting(): void {
    this.counter?.stop();
  }

  partName(part: number): string {
    return required(this.view.parts[part]).name;
  }

  async records(part: number, from: number, count: number): Promise<string[]> {
    const records = await this.folder.reader(this.partName(part)).records(from, count, MAX_RECORD_SHOWN + 1);
    return records.map((record) => {
      const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(record);
      return record.length > MAX_RECORD_SHOWN ? `${text.slice(0, -1)}…` : text;
    });
  }

  indexAhead(part: number): Promise<boolean> {
    return this.folder.reader(this.partName(part)).indexAhead();
  }

  placeBoundaries(keys: PlacedKey['key'][], mayRepeat: boolean): PlacedKey[] {
    return required(this.axis).place(keys, mayRepeat);
  }

  merge(part: number): MergeReport {
    return required(this.report?.merges[part]);
  }

  async log(): Promise<LogView> {
    const spans: number[] = [];
    for (const [part, { steps }] of required(this.report).merges.entries()) {
      steps.forEach(({ logLines: [from, to] }, step) => spans.push(from, to, part, step));
    }
    const utf8 = await readStart(this.folder.read(LOG_FILE), MAX_LOG_SHOWN);
    return { utf8, spans: Uint32Array.from(spans) };
  }
}

function summarizeMerges({ merges }: Report): JobView['merged'] {
  if (merges.length === 0) return undefined;
  const merged = { segments: 0, onDisk: 0, passes: 0 };
  for (const { segments, steps } of merges) {
    for (const { id, groupSize = 1 } of segments) {
      if (id[0] === 'm' || id[0] === 'd') merged.segments += groupSize;
      if (id[0] === 'd') merged.onDisk += groupSize;
    }
    for (const { op, count } of steps) {
      if (op === 'spill') merged.onDisk += count;
      if (op === 'pass') merged.passes++;
    }
  }
  return merged;
}

function required<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new SortError('bad-input', "The job's report does not tell.");
  return value;
}

/** Gathers chunks until there are `maxBytes`, and reads no further. */
export async function readStart(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes = Infinity,
): Promise<Uint8Array> {
  const gathered: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    gathered.push(chunk);
    bytes += chunk.length;
    if (bytes >= maxBytes) break;
  }
  const start = new Uint8Array(Math.min(bytes, maxBytes));
  let at = 0;
  for (const chunk of gathered) {
    start.set(chunk.subarray(0, start.length - at), at);
    at += chunk.length;
  }
  return start;
}
