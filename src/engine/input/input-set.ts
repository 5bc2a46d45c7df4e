import type { Bytes } from '../bytes';
import type { Place } from '../errors';
import type { Reading } from '../reading';
import type { Newline } from './format';

/** Whole records of one input, in a split's bytes. */
export interface Piece {
  /** An index into `InputSet.files`. */
  input: number;
  from: number;
  to: number;
  newline: Newline;
  /** The input's line at `from`. Only an input's first piece has it; later ones follow on. */
  firstLine?: number;
}

export interface InputFile {
  /** An absolute path, a text's name, or "standard input". */
  name: string;
  /** As stored. For a stream, known once it has been read. */
  bytes: number;
}

/** A job's inputs, opened and guessed. One reader serves files, gzip, standard input and decoded text. */
export interface InputSet {
  readonly reading: Reading;
  /** Folders expanded. */
  readonly files: readonly InputFile[];
  /** The title rows and header that start each output file: UTF-8, ended with `reading.eol`, without a BOM. */
  readonly preamble: Uint8Array;
  /** Title rows of later files, without line ends. Complete once the last split has been read. */
  readonly strayRows: readonly { bytes: Uint8Array; place: Place }[];
  /** Some of the bytes that the next split starts with. */
  readonly head: Buffer;
  /** How much of `files`' stored bytes the splits so far cover. */
  readonly bytesRead: number;

  /**
   * Replaces the content of `into` with about `splitBytes` of whole records (at least one, however long), from as many
   * inputs as it takes. BOMs and preambles are left out. No pieces means the end.
   */
  nextSplit(into: Bytes, splitBytes: number): Promise<Piece[]>;
  close(): void;
}
