import type { ByteRoutines } from '../base/bytes';
import type { JobEvent } from '../base/job';
import type { TimeLimit } from '../base/time-limit';
import type { Files, Source } from './files';

/** All that the engine asks of the system that it runs on. */
export interface Platform {
  readonly files: Files;
  /** Absent where threads cannot share memory. A job then runs on the calling thread alone. */
  readonly threads?: Threads;
  /** Faster than the engine's own, where the system has such. */
  readonly byteRoutines?: ByteRoutines;
  /** Interrupts a regular expression that would never end, where the system can. */
  readonly timeLimit?: TimeLimit;
  memoryBytes(): number;
  /** Resolves once waiting messages and signals have been heard. */
  pause(): Promise<void>;
  crc32(bytes: Uint8Array, previous?: number): number;
  /** Unpacks every stream of a file. Reading fails with a `SortError` that tells of `name` if it is damaged or cut off. */
  decompress(kind: Compression, source: Source, name: string): Source;
  /** Inflates one zlib or gzip stream. Throws if it is damaged, or longer than `maxBytes`. */
  inflate(bytes: Uint8Array, maxBytes: number): Uint8Array;
  /** Undefined if there is no encoding of that name. */
  loadEncoding(name: string): Promise<Encoding | undefined>;
  /** Runs a user's JavaScript module, and resolves to its exports. */
  importScript(path: string): Promise<unknown>;
  /** The names by which a stack trace may speak of a script. */
  scriptNames(path: string): string[];
}

export type Compression = 'gzip' | 'zstd' | 'bzip2' | 'xz';

export interface Encoding {
  encode(text: string): Uint8Array;
  /** For bytes that come in pieces. It keeps a byte order mark. */
  decoder(): { write(bytes: Uint8Array): string; end(): string | undefined };
}

export interface Threads {
  readonly available: number;
  /**
   * Starts a thread that calls `serveTasks` with `control`. Only one that `runsScript` may print. `onEnd` says how it
   * ended, as in "failed (out of memory)".
   */
  start(
    control: Int32Array,
    options: { runsScript: boolean; onMessage: (message: unknown) => void; onEnd: (how: string) => void },
  ): Thread;
}

export interface Thread {
  post(message: unknown): void;
  terminate(): Promise<unknown>;
  /** Lets go of a thread that has no work left. The platform may start it again for another job. */
  release(): void;
}

export interface JobContext {
  platform: Platform;
  signal?: AbortSignal;
  onEvent?: (event: JobEvent) => void;
}
