import type { StagedOutput } from '../engine/port';
import type { Entry } from './driver';

/** An output folder that nobody sees before `commit`. Executors write into it, so parts are moved and never copied. */
export interface Destination {
  /** A private folder on the output's file system, as Hadoop names it. Whoever ends last removes it. */
  readonly scratch: string;
  /** Takes the small files that this process writes. */
  readonly files: StagedOutput;
  /** Makes a file in `scratch` the output's file `name`. */
  adopt(file: Entry, name: string): Promise<void>;
  commit(): Promise<void>;
  /** Harmless after `commit`. */
  discard(): void;
}
