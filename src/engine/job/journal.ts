import { printable } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { JobEvent, Phase } from '../base/job';
import { describeReading } from '../input/describe';

/** Where each phase starts and ends, as a share of a usual job's time. */
const PHASE_SPANS: Record<Phase, [number, number]> = {
  map: [0, 0.55],
  partition: [0.55, 0.56],
  merge: [0.56, 0.99],
  commit: [0.99, 1],
};
const PROGRESS_INTERVAL_MS = 50;

/** What a job tells as it goes: the log, which is also kept for `_merge.log`, and progress. */
export class Journal {
  readonly lines: string[] = [];
  bytesRead = 0;
  /** The finished share of the current phase, if it is known. */
  done?: number;
  private phase?: Phase;
  private toldAt = 0;

  constructor(private readonly emit: (event: JobEvent) => void = () => undefined) {}

  /** Tells how the input is read. */
  announce(reading: InputSchema): void {
    const summary = describeReading(reading);
    this.emit({ kind: 'reading', reading, summary });
    this.log(summary);
  }

  log(text: string): void {
    const line = printable(text);
    this.lines.push(line);
    this.emit({ kind: 'log', line });
  }

  /** Hadoop's two lines for a merge that takes one pass. */
  logSinglePass(segments: number, bytes: number): void {
    this.log(`Merging ${segments} sorted segments`);
    this.logLastPass(segments, bytes);
  }

  logLastPass(segments: number, bytes: number): void {
    this.log(`Down to the last merge-pass, with ${segments} segments left of total size: ${bytes} bytes`);
  }

  /** `done` is the finished share of the phase, if it is known. */
  progress(phase: Phase, done?: number): void {
    const now = performance.now();
    this.done = done;
    if (phase === this.phase && now - this.toldAt < PROGRESS_INTERVAL_MS) return;
    this.phase = phase;
    this.toldAt = now;
    const [start, end] = PHASE_SPANS[phase];
    const fraction = done === undefined ? undefined : start + (end - start) * Math.min(done, 1);
    this.emit({ kind: 'progress', phase, fraction, bytesRead: this.bytesRead });
  }
}
