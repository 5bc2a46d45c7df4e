import type { Keyer } from '../keys/keyer';
import { shownKeyOf } from '../output/key-text';
import type { StepReport } from '../report';
import type { QueueOptions } from './queue';
import type { Segment } from './run';
import type { RunReader } from './run-reader';
import { recordsIn } from './slice';

/** A job of up to this many records is traced. */
export const MAX_TRACED_RECORDS = 1000;
const MAX_TRACE_ENTRIES = 10_000;

/** Notes each record as the merge queue gives it up, for the panel to play back. */
export class Tracer {
  private entries = 0;

  constructor(
    private readonly reader: RunReader,
    private readonly keyer: Keyer,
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
          key: shownKeyOf(this.keyer, this.reader.record(segment.run, index)),
        });
      },
    };
  }
}
