// What tasks tell the submitter. Notes travel with the data, so a task that ran twice is still heard once.
import type { KeyText } from '../engine/reading';
import type { Sighting } from '../engine/report';

/** One block of the input. Its places count lines from the block's first. */
export interface BlockNote {
  block: number;
  lines: number;
  /** As Spark handed them over: inflated, without a UTF-8 byte order mark, and with a last line end. */
  bytes: number;
  records: number;
  unreadable: number;
  /** For each key, whether some record has a value for it. */
  valued: boolean[];
  /** The first few unreadable records. */
  sightings: Sighting[];
  /** The title rows of a later file. */
  titles: Sighting[];
}

/** The records drawn from one block. */
export interface SampleNote {
  block: number;
  /** How many records they stand for. */
  records: number;
  /** Whole records, in base64. */
  drawn: string[];
}

/** A key, and the records that are counted with it. */
export interface KeyRun {
  key: KeyText;
  /** Sorts as the key does, as far as it goes. */
  order: string;
  records: number;
}

/** One output file. A reducer without records leaves neither a file nor a note. */
export interface PartNote {
  part: number;
  records: number;
  duplicates: number;
  length: number;
  checksum: number;
  /** Whole records, in base64. */
  first: string;
  last: string;
  /** Keys in order, each with the records from it up to the next. */
  distribution: KeyRun[];
  /** The keys with the most records. */
  longest: KeyRun[];
}
