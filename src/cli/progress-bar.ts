import fs from 'node:fs';
import type { JobEvent } from '../engine';
import { say, writeError } from './terminal';

const FIRST_DRAW_MS = 700;
const REDRAW_MS = 100;
const BAR_CELLS = 24;
const ERASE_TO_END = '\x1b[K';

type Progress = Extract<JobEvent, { kind: 'progress' }>;

/** One line on standard error, drawn only on a terminal and only once a job has proved long. */
export class ProgressBar {
  private nextDrawAt = Date.now() + FIRST_DRAW_MS;
  private visible = false;

  /** `beforeFirstDraw` may print lines that are to stand above the bar. */
  constructor(private readonly beforeFirstDraw?: () => void) {}

  update({ phase, fraction, bytesRead }: Progress, label: string = phase): void {
    if (Date.now() < this.nextDrawAt) return;
    if (!this.visible) {
      if (!isTerminal()) return this.close();
      this.beforeFirstDraw?.();
    }
    this.visible = true;
    this.nextDrawAt = Date.now() + REDRAW_MS;
    const gauge = fraction === undefined ? '' : `${gaugeOf(fraction)}  `;
    const read = bytesRead > 0 ? `${(bytesRead / 2 ** 20).toFixed(0)} MiB read` : '';
    const line = `${label.padEnd(9)} ${gauge}${read}`;
    // A line that wraps could not be drawn over.
    writeError(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}${ERASE_TO_END}`);
  }

  /** Prints a line above the bar. */
  interrupt(message: string): void {
    this.erase();
    say(message);
  }

  /** Erases the bar for good. */
  close(): void {
    this.erase();
    this.nextDrawAt = Infinity;
  }

  private erase(): void {
    if (this.visible) writeError(`\r${ERASE_TO_END}`);
    this.visible = false;
  }
}

function gaugeOf(fraction: number): string {
  const bar = '#'.repeat(Math.round(fraction * BAR_CELLS)).padEnd(BAR_CELLS, '-');
  return `[${bar}] ${String(Math.floor(fraction * 100)).padStart(3)}%`;
}

/** A pipe is ruled out first, without touching `process.stderr`. */
function isTerminal(): boolean {
  return process.env.TERM !== 'dumb' && fs.fstatSync(2).isCharacterDevice() && process.stderr.isTTY;
}
