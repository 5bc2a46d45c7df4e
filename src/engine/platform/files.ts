import type { Input, Job } from '../base/job';

/** An open file as plain data, which any of the job's threads can use. */
export interface OpenFile {
  fd: number;
  /** What a message calls it: the path that the user gave, or for scratch files the folder. */
  name: string;
  role: 'input' | 'output' | 'scratch';
  /** True for a pipe or device, which has no positions. */
  sequential?: boolean;
  /** Each write becomes a gzip member, so such a file is `sequential` too. */
  gzip?: boolean;
}

export interface FileStatus {
  kind: 'file' | 'folder' | 'other';
  bytes: number;
  /** Differs once the file has been written to or replaced. */
  version: string;
}

/** Bytes in order, from anywhere. */
export interface Source {
  /** Returns how many bytes it read: fewer than `length` only at the end. */
  read(into: Uint8Array, at: number, length: number): number | Promise<number>;
  /** Of a file that any thread may read, with the position of its next byte. Reading goes on from wherever that is set. */
  readonly cursor?: { file: OpenFile; position: number };
  /** Gives up before the end. Never throws. */
  close(): void;
}

/** An output that nobody sees before `commit`. */
export interface StagedOutput {
  /** Opens a file of the output folder; for one file or a stream, that output, whatever the name. */
  create(name: string): OpenFile;
  close(file: OpenFile): void;
  /** Publishes the output. In a folder it first adds `_SUCCESS`. */
  commit(): void;
  /** Closes what is open and removes what was staged. It never throws, and is harmless after `commit`. */
  discard(): void;
}

export interface Paths {
  /** The absolute form. */
  resolve(path: string): string;
  join(folder: string, name: string): string;
  dirname(path: string): string;
  basename(path: string): string;
}

/** The file system. A call that fails throws a `SortError` that names the file, the cause and a remedy. */
export interface Files {
  readonly paths: Paths;
  tempDir(): string;
  /** Of an input, which must exist. */
  status(path: string): FileStatus;
  /** Undefined if nothing is there. With `ofLink`, a symbolic link is not followed. */
  lookUp(path: string, ofLink?: boolean): FileStatus | undefined;
  /** The names in a folder. */
  list(folder: string): string[];
  /** For reading. */
  open(path: string): OpenFile;
  /** A private file without a name, which is freed when it is closed. */
  openScratch(folder: string): OpenFile;
  /** Returns the number of bytes read, which is less than `length` only at the end of the file. */
  read(file: OpenFile, into: Uint8Array, at: number, length: number, position: number): number;
  write(file: OpenFile, bytes: Uint8Array, position: number): void;
  /** Closes an input or a scratch file. It never throws. */
  close(file: OpenFile): void;
  /** Opens a named pipe, or without `path` standard input. `signal` ends a wait for it. */
  openStream(name: string, path: string | undefined, signal?: AbortSignal): Source;
  /** Whether a second reading would find the same bytes, as it would not in a pipe. */
  canReadAgain(input: Input): boolean;
  /** Checks a job's destination and prepares to write it. A refusal leaves nothing behind. */
  stage(job: Job): StagedOutput;
  /** Whether the job's one output file is also read by it, under any name. */
  replacesInput(job: Job): boolean;
}
