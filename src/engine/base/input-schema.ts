import * as z from 'zod/mini';
import { FORMAT_NAMES } from './format-names';
import { fieldSchema, keySchema } from './key';
import { valueFormat } from './value-format';

const flag = z.optional(z.boolean());

/** Where a log's lines have their time stamp, and how it is spelled. Without an `example`, any usual one will do. */
const stampLayout = z.object({
  example: z.optional(z.string()),
  /** What it follows: a name such as `"time"` or `ts=`, or the `nth` of a mark or of the runs of blanks. Else nothing. */
  after: z.optional(z.string()),
  nth: z.optional(z.number()),
  /** If the file itself shows it. */
  dateOrder: valueFormat.shape.dateOrder,
});

export type StampLayout = z.infer<typeof stampLayout>;

/** How the input is read, with every guess made. A report stores it as its `reading`. */
export const inputSchema = z.object({
  format: z.enum(FORMAT_NAMES),
  keys: z.array(keySchema),
  /** The user gave no key. Only identical records are then repeats, and a table's ties go by the whole row. */
  keyless: flag,
  hashField: z.optional(fieldSchema),
  /** Between a table's cells, or the fields of lines. */
  delimiter: z.optional(z.string()),
  /** Where each column starts, in characters, in lines whose words do not tell their columns. */
  cellStarts: z.optional(z.array(z.number().check(z.gte(0)))),
  header: flag,
  /** The rows of lines end at the first blank one. The text from there on ends each output file. */
  footer: flag,
  /** Each record ends with a delimiter, or else a tab, and the count of its key. */
  counted: flag,
  /** How a table's cells are quoted. Absent where the sample showed no quoted cell, which reads as `double`. */
  quote: z.optional(z.enum(['double', 'backslash', 'none'])),
  /** What a comment line starts with. Among the rows it is a part of the record below it. */
  comment: z.optional(z.string()),
  /** What the lines above a table start with, which stay on top however many there are. */
  topComments: z.optional(z.array(z.string())),
  /** A table of one column, in which a blank line is a row with an empty cell. */
  blankRows: flag,
  /** The header's cells, or a JSON line's paths. */
  columns: z.optional(z.array(z.string())),
  /** Of a JSON document: the steps to its array, whether the user left that open, and the comma with its blanks. */
  array: z.optional(z.array(z.string())),
  arrayGuessed: flag,
  separator: z.optional(z.string()),
  /** Of all the logs that have been opened so far. */
  stamps: z.optional(z.array(stampLayout)),
  /** How many lines of title rows and header start each output file. */
  preambleLines: z.number().check(z.gte(0)),
  /** Absent when bytes pass through untouched, which includes UTF-8. Else the engine works in UTF-8 and writes this. */
  encoding: z.optional(z.string()),
  bom: z.boolean(),
  eol: z.enum(['\n', '\r\n', '\r', '\0']),
  /** Of an output that report version 1 describes: unreadable keys tie, as do a keyless table's rows, and empty text repeats. */
  version1: flag,
});

/** Plain data: it goes to workers and to executors. */
export type InputSchema = z.infer<typeof inputSchema> & {
  /** The reading is a guess, so its scanner watches for records that contradict it. */
  tentative?: {
    /** The cells of a full row, or the numbers on every line. */
    width?: number;
    /** The quoting is a guess too. */
    quotes?: boolean;
  };
};
