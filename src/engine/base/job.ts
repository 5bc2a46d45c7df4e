import type { InputSchema } from './input-schema';
import type { JobOptions } from './options';

export type Input =
  /** A file, a `.gz` file, or a folder (its files in name order, less those that start with `_` or `.`). */
  | { kind: 'file'; path: string; /** The editor's encoding, if it has the file open. */ encoding?: string }
  | { kind: 'stdin' }
  /** Text from an editor. `name` is shown in messages, and its ending counts like a file's. */
  | {
      kind: 'text';
      name: string;
      text: string;
      /** The document's line that the text starts on. */ firstLine?: number;
    };

export type Output =
  | { kind: 'parts'; dir: string; overwrite?: boolean }
  /** Replaced atomically. It may be an input. */
  | { kind: 'file'; path: string }
  | { kind: 'stdout' };

/** Plain data, so that it can be sent to another process or kept in a history. */
export interface Job {
  inputs: Input[];
  output: Output;
  options: JobOptions;
}

export type Phase = 'map' | 'partition' | 'merge' | 'commit';

export type JobEvent =
  /** Every guess is made; the map is about to start. */
  | { kind: 'reading'; reading: InputSchema; summary: string }
  /** `fraction` is of the whole job, from 0 to 1, and absent while the input's size is unknown. */
  | { kind: 'progress'; phase: Phase; fraction?: number; bytesRead: number }
  | { kind: 'log'; line: string };
