import type { OpenFile } from '../disk';

export interface StageOptions {
  /** The output is on the disk when `commit` returns. Without it, only an output that replaces another is synced. */
  durable?: boolean;
}

/** An output that nobody sees before `commit`. Every method but `discard` throws `SortError`s. */
export interface StagedOutput {
  /** Opens a file of the output folder; for one file or a stream, that output, whatever the name. */
  create(name: string): OpenFile;
  close(file: OpenFile): void;
  /** Publishes the output. In a folder it first adds `_SUCCESS`. */
  commit(): void;
  /** Closes what is open and removes what was staged. Harmless after `commit`. */
  discard(): void;
}
