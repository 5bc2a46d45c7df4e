import type { BadRecord, MergeReport, Place } from '../engine';
import type { MapCounts, TaskCounts } from '../engine/stages';

// What tasks tell the submitter. Notes travel with the data, so a task that ran twice is still heard once.

/** One block of the input. Its places count lines from the block's first. */
export interface BlockText {
  block: number;
  lines: number;
  /** As the task got them: inflated, without a UTF-8 byte order mark, and with a last line end. */
  bytes: number;
  /** The title rows of a later file. */
  titles: BadRecord[];
}

export type BlockNote = BlockText & MapCounts & TaskCounts;

/** The records drawn from one block. */
export interface SampleNote {
  block: number;
  /** How many records they stand for. */
  records: number;
  /** Whole records, in base64. */
  drawn: string[];
}

/** One output file. A reducer without records leaves neither a file nor a note. Records are in base64. */
export interface PartNote extends TaskCounts {
  part: number;
  /** Of the file, if the task wrote it in the plan's `partsFolder`. */
  name?: string;
  /** Its steps point into `log`. */
  merge: MergeReport;
  log: string[];
  records: number;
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
