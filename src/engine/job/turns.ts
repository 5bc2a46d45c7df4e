import { SortError } from '../base/errors';
import type { OpenFile } from '../platform/files';
import type { Platform } from '../platform/platform';

/** A task's place in the line of those that read or write one file, whichever threads they run on. */
export interface Ticket {
  file: OpenFile;
  /** Shared by the line: the number whose turn it is, as an integer, then its position in the file, as a double. */
  state: ArrayBufferLike;
  number: number;
}

const CURRENT = 0;
const POSITION = 1;

/** Indexes into the integers that a job's threads share. */
export const NEXT_TASK = 0;
export const STOPPED = 1;

const WAIT_MS = 10;

export function startTickets(
  threads: { newMemory(bytes: number): ArrayBufferLike },
  position: number,
): ArrayBufferLike {
  const state = threads.newMemory(16);
  new Float64Array(state)[POSITION] = position;
  return state;
}

/** Where the turns so far have left the line. */
export function positionOf(state: ArrayBufferLike): number {
  return new Float64Array(state)[POSITION];
}

/** Lets tasks learn their positions in a file one after another, so that they can read or write it side by side. */
export class Turns {
  constructor(
    private readonly platform: Platform,
    private readonly control: Int32Array,
  ) {}

  /** Lets messages in, and throws if the job has stopped. */
  async pause(): Promise<void> {
    await this.platform.pause();
    if (Atomics.load(this.control, STOPPED)) throw new SortError('cancelled', 'The job has stopped.');
  }

  /** `claim` is given the task's position, and returns how many bytes it takes. One thread alone never has to wait. */
  async take({ state, number }: Omit<Ticket, 'file'>, claim: (position: number) => number): Promise<number> {
    const { platform } = this;
    const integers = new Int32Array(state);
    for (let current; (current = Atomics.load(integers, CURRENT)) !== number;) {
      if (platform.threads && Atomics.wait(integers, CURRENT, current, WAIT_MS) !== 'timed-out') continue;
      // The main thread must get to hear of a failure in the task that it waits for.
      await this.pause();
    }
    const position = positionOf(state);
    new Float64Array(state)[POSITION] = position + claim(position);
    Atomics.store(integers, CURRENT, number + 1);
    Atomics.notify(integers, CURRENT);
    return position;
  }

  /** Writes bytes after those of the tasks before, and returns their position. A stream is written within the turn. */
  async writeInTurn(ticket: Ticket, bytes: Uint8Array): Promise<number> {
    const { file } = ticket;
    const { files } = this.platform;
    const position = await this.take(ticket, (at) => {
      if (file.sequential) files.write(file, bytes, at);
      return bytes.length;
    });
    if (!file.sequential) files.write(file, bytes, position);
    return position;
  }
}
