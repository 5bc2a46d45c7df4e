import type { BadRecord, Place } from '../engine';
import type { MapCounts } from '../engine/stages';

// What tasks tell the submitter. Notes travel with the data, so a task that ran twice is still heard once.

/** One block of the input. Its places count lines from the block's first. */
export interface BlockNote extends MapCounts {
  block: number;
  lines: number;
  /** As Spark handed them over: inflated, without a UTF-8 byte order mark, and with a last line end. */
  bytes: number;
  /** The title rows of a later file. */
  titles: BadRecord[];
}

/** The records drawn from one block. */
export interface SampleNote {
  block: number;
  /** How many records they stand for. */
  records: number;
  /** Whole records, in base64. */
  drawn: string[];
}

/** One output file. A reducer without records leaves neither a file nor a note. Records are in base64. */
export interface PartNote {
  part: number;
  records: number;
  duplicates: number;
  length: number;
  checksum: number;
  first: string;
  last: string;
  /** For the engine's survey, each with the number of the part's records that have its key. */
  samples: { record: string; weight: number; records: number }[];
}

/** A place in a stretch of a file that starts `lines` below its first line. */
export function below(lines: number, place: Place): Place {
  return { ...place, line: lines + place.line };
}
