import * as z from 'zod/mini';
import { FORMAT_NAMES } from './format-names';
import { KEY_HELP } from './key-type-names';
import { MAX_PARTITIONS, MAX_THREADS } from './limits';

export const PARTITIONER_NAMES = ['balanced', 'range', 'hash', 'script'] as const;

export type PartitionerName = (typeof PARTITIONER_NAMES)[number];

const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgtKMGT])(?:i?[bB])?|[bB])?$/;
const A_SIZE = 'a size such as 300b, 64k, 512m or 2g';

const word = z.string().check(z.minLength(1));
const size = z.union([z.string().check(z.regex(SIZE)), z.number().check(z.gte(0))]);
const keyValue = z.union([z.string(), z.number()]);

interface OptionSpec {
  schema: z.ZodMiniType;
  /** Completes "… must be". */
  expects: string;
  description: string;
}

/** The one definition of a job's options. Settings, flags, command arguments and the manual all derive from it. */
export const OPTIONS = {
  format: {
    schema: z.enum(['auto', ...FORMAT_NAMES]),
    expects: `auto, ${FORMAT_NAMES.join(', ')}`,
    description: 'What a record is: a number, a word, a line, a table row, a JSON value, a log entry or a paragraph.',
  },
  keys: {
    schema: z.array(word),
    expects: 'a list of keys such as "price:number:desc"',
    description: `What to sort by, as FIELD[:TYPE][:desc]. FIELD is ${KEY_HELP.field}. TYPE is ${KEY_HELP.type}.`,
  },
  unique: {
    schema: z.boolean(),
    expects: 'true or false',
    description: 'Drop the records that repeat a key. Without keys, only identical records are repeats.',
  },
  keep: {
    schema: z.enum(['first', 'last']),
    expects: 'first, last',
    description: 'Which of several repeats unique keeps. By default the first.',
  },
  count: {
    schema: z.boolean(),
    expects: 'true or false',
    description: 'Write each distinct key once, with its number of records.',
  },
  top: {
    schema: z.int().check(z.gte(1)),
    expects: 'a whole number, 1 or more',
    description: 'Write only this many records, from the start of the order. With count, the most frequent keys.',
  },
  shuffle: {
    schema: z.boolean(),
    expects: 'true or false',
    description: 'Put the records in a random order.',
  },
  seed: {
    schema: z.int().check(z.gte(0)),
    expects: 'a whole number, 0 or more',
    description: 'Makes shuffle repeatable: the same seed and input give the same order.',
  },
  delimiter: {
    schema: word,
    expects: 'one or more characters, or "tab"',
    description: 'What stands between the cells of a table, or the fields of lines. Guessed by default.',
  },
  header: {
    schema: z.boolean(),
    expects: 'true or false',
    description: 'Whether a table starts with a row of column names. Guessed by default.',
  },
  quote: {
    schema: z.enum(['auto', 'double', 'backslash', 'none']),
    expects: 'auto, double, backslash, none',
    description:
      'How a quote inside a quoted cell is written: doubled, or after a backslash. With none, quotes are text.',
  },
  comment: {
    schema: word,
    expects: 'the text that a comment line starts with, such as #',
    description: "What a comment line starts with. A comment among a table's rows moves with the row below it.",
  },
  array: {
    schema: word,
    expects: 'a JSON path such as data.items',
    description: "The path of the JSON array to sort. By default the root, or the document's one array of objects.",
  },
  zone: {
    schema: word,
    expects: 'a time zone such as Europe/Oslo or +02:00',
    description: 'The time zone of stamps that have none.',
  },
  locale: {
    schema: word,
    expects: 'a language tag such as en-US or de',
    description: 'The language for locale keys. It also settles how 1,234 and 01/02/2026 are read.',
  },
  encoding: {
    schema: word,
    expects: 'an encoding such as utf8, utf16le or windows1252',
    description: "The input's encoding. By default the editor's or the byte order mark's; else bytes pass through.",
  },
  zeroTerminated: {
    schema: z.boolean(),
    expects: 'true or false',
    description: 'Lines end with a zero byte, as find -print0 writes them.',
  },
  partitioner: {
    schema: z.enum(PARTITIONER_NAMES),
    expects: PARTITIONER_NAMES.join(', '),
    description: 'How records are dealt to parts. By default range with boundaries, script with one, else balanced.',
  },
  partitions: {
    schema: z.int().check(z.gte(1), z.lte(MAX_PARTITIONS)),
    expects: `a whole number from 1 to ${MAX_PARTITIONS}`,
    description: 'The number of parts. By default 4; with range, the boundaries plus one.',
  },
  boundaries: {
    schema: z.array(z.union([keyValue, z.array(keyValue)])),
    expects: 'a list of keys, or of lists for several keys',
    description: 'The keys at which a new part starts, in sort order.',
  },
  hashField: {
    schema: z.union([word, z.int().check(z.gte(0))]),
    expects: 'a column name, a position or a JSON path',
    description: 'Hash this field in place of the key, for a secondary sort.',
  },
  script: {
    schema: word,
    expects: 'the path of a JavaScript module',
    description: 'A JavaScript module that exports getPartition(key, record, numPartitions).',
  },
  spreadHotKeys: {
    schema: z.boolean(),
    expects: 'true or false',
    description: "Let one key's records span neighbouring parts.",
  },
  memory: {
    schema: size,
    expects: A_SIZE,
    description: 'The budget for sorted runs held in memory. By default a quarter of the available RAM, at most 2g.',
  },
  splitSize: {
    schema: size,
    expects: A_SIZE,
    description:
      'Input bytes per map task. By default an eighth of the input, at most about 1m, or 3m for gigabytes and for counting.',
  },
  mergeFactor: {
    schema: z.int().check(z.gte(2)),
    expects: 'a whole number, 2 or more',
    description: "The most disk segments merged at once (Hadoop's io.sort.factor). By default 64.",
  },
  reduceBufferPercent: {
    schema: z.number().check(z.gte(0), z.lte(1)),
    expects: 'a number from 0 to 1',
    description:
      "The share of memory that segments may keep during the reduce (Hadoop's reduce.input.buffer.percent). " +
      'By default 1.',
  },
  threads: {
    schema: z.int().check(z.gte(1), z.lte(MAX_THREADS)),
    expects: `a whole number from 1 to ${MAX_THREADS}`,
    description: 'The most threads that sort, 8 by default. A job never takes more than there are cores.',
  },
  tempDir: {
    schema: word,
    expects: 'the path of a folder',
    description: "Where spills go. By default the system's temporary folder.",
  },
} as const satisfies Record<string, OptionSpec>;

export type OptionName = keyof typeof OPTIONS;
export type JobOptions = { -readonly [Name in OptionName]?: z.infer<(typeof OPTIONS)[Name]['schema']> };

export const OPTION_NAMES = Object.keys(OPTIONS) as OptionName[];

/** The options that say what the records and their keys are. */
export const READING_OPTIONS: readonly OptionName[] = [
  'format',
  'keys',
  'delimiter',
  'header',
  'quote',
  'comment',
  'array',
  'zone',
  'locale',
  'encoding',
  'zeroTerminated',
];
/** The options that say what a job does with its records besides sorting them. */
export const REDUCING_OPTIONS: readonly OptionName[] = ['unique', 'keep', 'count', 'top', 'shuffle', 'seed'];
/** The options that only shape parts. An output that is one text ignores them. */
export const PARTITION_OPTIONS: readonly OptionName[] = [
  'partitioner',
  'partitions',
  'boundaries',
  'hashField',
  'script',
  'spreadHotKeys',
];
/** The options that decide how a job is done, and never what it writes. */
export const RESOURCE_OPTIONS = OPTION_NAMES.slice(OPTION_NAMES.indexOf('memory'));

/** The bytes in a size that `parseOptions` accepted. Units are powers of 1,024. */
export function sizeInBytes(value: string | number): number {
  if (typeof value === 'number') return Math.floor(value);
  const [, amount, unit = 'b'] = SIZE.exec(value) ?? [];
  return Math.floor(Number(amount) * 1024 ** 'bkmgt'.indexOf(unit.toLowerCase()));
}
