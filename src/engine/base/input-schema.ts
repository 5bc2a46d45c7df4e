import { CR, LF } from './ascii';
import type { FormatName, KeyTypeName } from './options';
import type { Newline } from './search';

/** A part of a record. With neither `position` nor `path`, the whole record. */
export interface Field {
  /** As a key names it: a column name, a position, a dotted path, or `0`. */
  name: string;
  /** The cell or blank-separated word, from 1. */
  position?: number;
  /** The steps into a JSON value, or a format's own name for a part, such as a log's time stamp. */
  path?: string[];
}

/** How the data spells its values. What the sample did not show is absent, and a value that needs it is an error. */
export interface ValueFormat {
  /** Absent, `1.234` still reads as a fraction. With `either`, each value must show its own mark. */
  decimal?: '.' | ',' | 'either';
  /** Only sign, digits, point and exponent make a number: `1,000` and `$5` are unreadable. */
  plain?: boolean;
  /** Words may follow a number, as in `12 apples`. */
  labelled?: boolean;
  /** In sizes, `MB` is a million bytes and not 1,024². */
  metric?: boolean;
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  /** Among dates without a year, January to June come after December. */
  spansNewYear?: boolean;
  /** Stamps without a year lie within half a year of this month, such as `2025-05`, in which others have one. */
  nearMonth?: string;
  /** Some sampled stamps have no year. Without `nearMonth`, one that has a year cannot be placed among them. */
  yearless?: boolean;
  /** `9:58` is minutes and seconds, as it is beside `1:02:03`. */
  minutesFirst?: boolean;
  locale?: string;
  /** Infinities are unreadable, as in a report of version 1. */
  finite?: boolean;
}

export interface Key {
  field: Field;
  type: KeyTypeName;
  descending: boolean;
  spelling: ValueFormat;
  /** The user left the type open, so values that are equal under it need not be repeats. */
  guessed?: boolean;
}

/** How the input is read, with every guess made. Plain data: it goes to workers, to executors and into the report. */
export interface InputSchema {
  format: FormatName;
  keys: Key[];
  /** The user gave no key. Only identical records are then repeats, and a table's ties go by the whole row. */
  keyless?: boolean;
  hashField?: Field;
  /** Tables only. */
  delimiter?: string;
  header?: boolean;
  /** The format was guessed from a part of the input, so its scanner watches for records that contradict it. */
  tentative?: boolean;
  /** A table of one column, in which a blank line is a row with an empty cell. */
  blankRows?: boolean;
  /** The header's cells, or a JSON line's paths. */
  columns?: string[];
  /** How many lines of title rows and header start each output file. */
  preambleLines: number;
  /** Absent when bytes pass through untouched, which includes UTF-8. Else the engine works in UTF-8 and writes this. */
  encoding?: string;
  bom: boolean;
  eol: '\n' | '\r\n' | '\r';
  /** Of an output that report version 1 describes: unreadable keys tie, as do a keyless table's rows, and empty text repeats. */
  version1?: boolean;
}

/** A key or boundary as the data spells it: a list when the job has several keys. */
export type KeyText = string | string[];

export function newlineOf({ eol }: Pick<InputSchema, 'eol'>): Newline {
  return eol === '\r' ? CR : LF;
}
