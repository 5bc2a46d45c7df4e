import { SortError } from '../../base/errors';
import type { FormatName } from '../../base/format-names';
import type { InputSchema } from '../../base/input-schema';
import type { Field, Key } from '../../base/key';
import type { KeySpec } from '../../base/key-spec';
import type { KeyTypeName } from '../../base/key-type-names';
import type { JobOptions } from '../../base/options';
import type { Head } from '../head';
import type { InputQueue } from '../sources/input-queue';
import type { Sample, SampleRecords } from './sample';

/** How much speaks for a format. The most wins; a tie between readings that sort differently is put to the user. */
export const Evidence = {
  none: 0,
  /** Any text can be read so. */
  possible: 1,
  /** Much of the sample has its shape, which other text has now and then. */
  likely: 2,
  /** The sample has its shape throughout. */
  clear: 3,
  /** It has the shape throughout, and a second sign agrees, as a header does with even rows. */
  confirmed: 4,
  /** The file's ending says so, or an option that only this format has. */
  named: 5,
  /** The text has a syntax of its own, which any other reading would break. */
  certain: 6,
} as const;
export type Evidence = (typeof Evidence)[keyof typeof Evidence];

/** What the result is for. */
export interface Purpose {
  /** Forbids guessing `numbers`, which would rewrite the lines of the text that it replaces. */
  replacing?: boolean;
  /** One text keeps even rows of numbers whole. Parts may be meant to hold the rows or the numbers. */
  inParts?: boolean;
}

/** All that a detector has to go by. */
export interface Clues extends Purpose {
  sample: Sample;
  /** The input that tells most. Absent if all are empty. */
  head?: Head;
  options: JobOptions;
  /** What the keys and `hashField` ask for, the whole record aside. */
  fields: string[];
  /** For the inputs' names, and for a look at those that the sample does not reach. */
  queue: InputQueue;
}

/** The part of a reading that says what a record is. */
export type RecordLayout = Omit<
  InputSchema,
  'keys' | 'keyless' | 'hashField' | 'preambleLines' | 'encoding' | 'bom' | 'eol'
>;

/** The fields of the sampled records. */
export interface FieldGuess {
  /** What a key may name. */
  known: Field[];
  /** Those to offer to the user, if not all. */
  offered?: Field[];
  /** For the reading, if the layout has none. */
  columns?: string[];
  /** The type that the format gives a field. Its spelling is still guessed from the values. */
  impliedType?(field: Field): KeyTypeName | undefined;
  /** Settles a key where the format knows better than its values, which come without the missing ones. */
  typeOf?(field: Field, asked: KeySpec['type'], values: string[]): Pick<Key, 'type' | 'spelling'> | undefined;
}

/** One way to read the sample. */
export interface Proposal {
  layout: RecordLayout;
  /** Replaces the sample, if the detector took a wider one. */
  sample?: Sample;
  /** The records to guess keys from. By default, what the layout's format finds below each preamble. */
  records?: SampleRecords;
  /** Looks into at most `most` records. Without it, fields go by position alone. */
  fields?: (records: SampleRecords, most: number) => FieldGuess;
  /** The field that orders records if the user gives no key. By default the whole record. */
  defaultField?: string;
  /** Another spelling of a field that a key names, where the format knows one. */
  respell?: (field: string) => string | undefined;
  /** The fields that stand for the whole record, as its numbers do for a row of them. */
  wholeRecordAs?: string[];
  /** Whether a longer sample might settle something. */
  inDoubt?: boolean;
}

/** A reading, and what it was guessed from. */
export interface Guess {
  reading: InputSchema;
  records: SampleRecords;
  /** The fields that hold one value each. */
  fields: Field[];
  /** Whether a longer sample might settle something. */
  inDoubt: boolean;
  /** The field of a key whose type is open, and of which the sample has no value. */
  untyped?: Field;
}

export const CELL_OPTIONS = ['delimiter', 'quote', 'comment'] as const;
/** The options that only some formats obey. */
export const FORMAT_OPTIONS = [...CELL_OPTIONS, 'array'] as const;
export type FormatOption = (typeof FORMAT_OPTIONS)[number];

/** What a format knows of itself. It never looks at its rivals: `weigh` compares them. */
export interface Detector {
  format: FormatName;
  /** What choosing it does, for a question: "keep each line whole". */
  label: string;
  /** The file names that are `named` evidence. Inputs whose names promise different formats are refused. */
  ending?: RegExp;
  /** Its evidence is never more than `confirmed`, so it need not be asked about a file whose name tells. */
  hasNoSyntax?: boolean;
  /** Which of `FORMAT_OPTIONS` it obeys. The others rule it out. */
  takes?: readonly FormatOption[];
  /** Asked of every job that is given no format, so it leaves at the first sign of another one. */
  evidence(clues: Clues): Evidence;
  /** Called if the format is given, wins or ties. Throws a `SortError` if it must ask or refuse. */
  propose(clues: Clues): Proposal | Promise<Proposal>;
}

export function givenFormat({ format }: JobOptions): FormatName | undefined {
  return format === 'auto' ? undefined : format;
}

/** The options with which to start again after a failure. Throws it if it names none that are new. */
export function betterOptions(options: JobOptions, error: unknown): JobOptions {
  const better = { ...options, ...(error instanceof SortError && error.failure.retry) };
  if (JSON.stringify(better) === JSON.stringify(options)) throw error;
  return better;
}
