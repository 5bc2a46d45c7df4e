import type { StepReport } from '../base/report';
import type { KeyEncoder } from '../records/keys/key-encoder';
import type { QueueOptions } from '../runs/queue';
import { recordsIn, type Segment } from '../runs/run';
import type { RunReader } from '../runs/run-reader';

/** A job of up to this many records is traced. */
export const MAX_TRACED_RECORDS = 1000;
const MAX_TRACE_ENTRIES = 10_000;

/** Notes each record as the merge queue gives it up, for the panel to play back. */
export class Tracer {
  private entries = 0;

  constructor(
    private readonly reader: RunReader,
    private readonly encoder: KeyEncoder,
  ) {}

  /** Starts one merge's trace, unless it would pass the bound on all of them. */
  follow(ids: string[], segments: Segment[]): (Pick<QueueOptions, 'onPop'> & Pick<StepReport, 'trace'>) | undefined {
    this.entries += recordsIn(segments);
    if (this.entries > MAX_TRACE_ENTRIES) return undefined;
    const idOf = new Map(segments.map((segment, i) => [segment, ids[i]]));
    const trace: StepReport['trace'] = [];
    return {
      trace,
      onPop: (segment, index) => {
        trace.push({
          segment: idOf.get(segment)!,
          key: this.encoder.shownKeyOf(this.reader.record(segment.run, index)),
        });
      },
    };
  }
}
