import * as z from 'zod/mini';
import { FORMAT_NAMES } from './format-names';
import { fieldSchema, keySchema } from './key';

const flag = z.optional(z.boolean());

/** How the input is read, with every guess made. A report stores it as its `reading`. */
export const inputSchema = z.object({
  format: z.enum(FORMAT_NAMES),
  keys: z.array(keySchema),
  /** The user gave no key. Only identical records are then repeats, and a table's ties go by the whole row. */
  keyless: flag,
  hashField: z.optional(fieldSchema),
  /** Tables only. */
  delimiter: z.optional(z.string()),
  header: flag,
  /** A table of one column, in which a blank line is a row with an empty cell. */
  blankRows: flag,
  /** The header's cells, or a JSON line's paths. */
  columns: z.optional(z.array(z.string())),
  /** Of a JSON document: the steps to its array, whether the user left that open, and the comma with its blanks. */
  array: z.optional(z.array(z.string())),
  arrayGuessed: flag,
  separator: z.optional(z.string()),
  /** How many lines of title rows and header start each output file. */
  preambleLines: z.number().check(z.gte(0)),
  /** Absent when bytes pass through untouched, which includes UTF-8. Else the engine works in UTF-8 and writes this. */
  encoding: z.optional(z.string()),
  bom: z.boolean(),
  eol: z.enum(['\n', '\r\n', '\r']),
  /** Of an output that report version 1 describes: unreadable keys tie, as do a keyless table's rows, and empty text repeats. */
  version1: flag,
});

/** Plain data: it goes to workers and to executors. */
export type InputSchema = z.infer<typeof inputSchema> & {
  /** The format was guessed from a part of the input, so its scanner watches for records that contradict it. */
  tentative?: boolean;
};
