import * as z from 'zod/mini';
import { KEY_TYPE_NAMES } from './key-type-names';
import { valueFormat } from './value-format';

/** A part of a record. With neither `position` nor `path`, the whole record. */
export const fieldSchema = z.object({
  /** As a key names it: a column name, a position, a dotted path, or `0`. */
  name: z.string(),
  /** The cell or blank-separated word, from 1. With 0, `name` is a `RecordPart`. */
  position: z.optional(z.number().check(z.gte(0))),
  /** The steps into a JSON value, or a format's own name for a part, such as a log's time stamp. */
  path: z.optional(z.array(z.string())),
});

export const keySchema = z.object({
  field: fieldSchema,
  type: z.enum(KEY_TYPE_NAMES),
  descending: z.boolean(),
  /** `args` are those in the type's parentheses. */
  spelling: z.extend(valueFormat, { args: z.optional(z.array(z.string())) }),
  /** The user left the type open, so values that are equal under it need not be repeats. */
  guessed: z.optional(z.boolean()),
});

export type Field = z.infer<typeof fieldSchema>;
export type Key = z.infer<typeof keySchema>;

/** A key or boundary as the data spells it: a list when the job has several keys. */
export type KeyText = string | string[];
