import os from 'node:os';
import { Option } from 'commander';
import {
  formatKeySpec,
  GNU_TYPES,
  type GnuFlag,
  isPosition,
  type KeySpec,
  parseKeySpec,
  quote,
  SortError,
} from '../engine';
import type { Flags } from './flags';

// GNU sort's flags, as other spellings of ours.

/** The flags that a key may also carry as a letter. */
const LETTERS = {
  b: ['ignoreLeadingBlanks', '--ignore-leading-blanks', 'Skip the blanks that start a key.'],
  f: ['ignoreCase', '--ignore-case', 'Compare a to z as capitals.'],
  g: ['generalNumericSort', '--general-numeric-sort', 'By the leading number, which may have an exponent.'],
  h: ['humanNumericSort', '--human-numeric-sort', 'By the leading size, such as 2K or 1G.'],
  M: ['monthSort', '--month-sort', 'By the leading month, Jan to Dec.'],
  n: ['numericSort', '--numeric-sort', 'By the leading number.'],
  R: ['randomSort', '--random-sort', 'The same as --shuffle.'],
  r: ['reverse', '--reverse', 'Descending.'],
  V: ['versionSort', '--version-sort', 'By the version numbers in the text.'],
} as const;

const SORT_WORDS = {
  'general-numeric': 'g',
  'human-numeric': 'h',
  month: 'M',
  numeric: 'n',
  random: 'R',
  version: 'V',
};

/** What to do in place of the flags that are not taken. */
const NOT_TAKEN = {
  '-d, --dictionary-order': 'The nearest is --key 0:dictionary, which still heeds punctuation.',
  '-i, --ignore-nonprinting': 'There is no equivalent.',
  '--batch-size <n>': 'Use --merge-factor.',
  '--compress-program <program>': 'There is no equivalent: spills are not compressed.',
  '--debug': 'There is no equivalent, but every job says how it read its keys.',
  '--files0-from <file>': 'Name the files or their folder, or pass them with xargs -0.',
  '--random-source <file>': 'Use --seed.',
};

export type GnuFlags = Partial<
  Record<(typeof LETTERS)[keyof typeof LETTERS][0] | 'stable' | 'merge' | 'C', boolean> &
    Record<'fieldSeparator' | 'bufferSize' | 'temporaryDirectory' | 'parallel', string> & {
      sort: keyof typeof SORT_WORDS;
    }
>;

export function gnuOptions(): Option[] {
  return [
    ...Object.entries(LETTERS).map(([letter, [, long, help]]) => new Option(`-${letter}, ${long}`, help)),
    new Option('--sort <word>', 'The same as --WORD-sort.').choices(Object.keys(SORT_WORDS)),
    new Option('-t, --field-separator <text>', 'The same as --delimiter.').conflicts('delimiter'),
    new Option('-c, --check', 'Sort nothing: exit with 1 if the input is out of order.'),
    new Option('-C', 'The same as --check --quiet.'),
    new Option('-m, --merge', 'Merge sorted inputs, which a sort does as well.'),
    new Option('-s, --stable', 'Equal keys keep their order, as they always do.'),
    new Option('-S, --buffer-size <size>', 'The same as --memory. A bare number is KiB.').conflicts('memory'),
    new Option('-T, --temporary-directory <dir>', 'The same as --temp-dir.').conflicts('tempDir'),
    new Option('--parallel <n>', 'The same as --threads.').conflicts('threads'),
    ...Object.keys(NOT_TAKEN).map((flags) => new Option(flags).hideHelp()),
  ];
}

/** Spells out the values of `--check`, which may only be attached. */
export function expandCheck(arg: string): string {
  return /^--check=(?:quiet|silent)$/.test(arg) ? '-C' : arg === '--check=diagnose-first' ? '-c' : arg;
}

const refuse = (message: string): SortError => new SortError('bad-option', message);

/** `-k2,2n`. Without a comma, a dot or a letter it is a field of ours. */
const KEY = /^(\d+(?:\.\d+)?)([bdfghiMnRrV]*)(?:,(\d+(?:\.\d+)?)([bdfghiMnRrV]*))?$/;
const TABLE_NAME = /\.(?:csv|tsv|tab|md)(?:\.(?:gz|zst|bz2|xz))?$/i;
const RECORDS_NAME = /\.(?:jsonl?|ndjson|log)(?:\.(?:gz|zst|bz2|xz))?$/i;

/** Our flags for a command that has any of GNU's. Any other comes back as it is. */
export function translateGnu(flags: Flags & GnuFlags, inputNames: readonly string[]): Flags {
  const given = gnuOptions().filter((option) => option.attributeName() in flags);
  for (const { flags: spellings, long } of given) {
    const advice = NOT_TAKEN[spellings as keyof typeof NOT_TAKEN] as string | undefined;
    if (advice) throw refuse(`GNU sort's ${long} is not supported. ${advice}`);
  }
  const typed = flags.key ?? [];
  const delimiter = flags.fieldSeparator ?? flags.delimiter;
  // What has rows or entries stays whole, and its keys name cells.
  const isTable = flags.format === 'csv' || inputNames.some((name) => TABLE_NAME.test(name));
  const isLines =
    flags.format === 'lines' ||
    ((flags.format ?? 'auto') === 'auto' &&
      !(isTable || flags.header || (!delimiter && inputNames.some((name) => RECORDS_NAME.test(name)))) &&
      typed.every((key) => KEY.test(key) || isPosition(parseKeySpec(key).field)));
  // `1.2` alone may be a path into JSON.
  const isGnuKey = (key: string): boolean => KEY.test(key) && (/[^\d.]/.test(key) || (isLines && key.includes('.')));
  if (given.length === 0 && !flags.zeroTerminated && !typed.some(isGnuKey)) return flags;

  const letters =
    Object.entries(LETTERS)
      .map(([letter, [name]]) => (flags[name] ? letter : ''))
      .join('') + (flags.sort ? SORT_WORDS[flags.sort] : '');
  const shuffle = letters.includes('R') || flags.shuffle;
  const wholeRecord = shuffle || (!isLines && !letters) ? [] : [isTable && !isLines ? '1' : '0'];
  const keys = (typed.length > 0 ? typed : wholeRecord).flatMap((key) =>
    isGnuKey(key) ? gnuKey(key, letters, isLines) : [ownKey(key, letters, isLines, delimiter !== undefined)],
  );
  return {
    ...flags,
    ...(isLines && { format: 'lines' }),
    key: keys.length > 0 ? keys.map(formatKeySpec) : undefined,
    shuffle,
    delimiter,
    memory: flags.bufferSize === undefined ? flags.memory : sizeOf(flags.bufferSize),
    tempDir: flags.temporaryDirectory ?? flags.tempDir,
    threads: flags.parallel ?? flags.threads,
    check: Boolean(flags.check ?? flags.C),
    quiet: flags.quiet ?? flags.C,
  };
}

/** A key that has letters of its own takes none from the flags. */
function gnuKey(key: string, inherited: string, isLines: boolean): KeySpec[] {
  const [, from, fromLetters, to, toLetters = ''] = KEY.exec(key)!;
  const letters = fromLetters + toLetters || inherited;
  const order = orderOf(letters, isLines, `-k${key}`);
  if (isLines) {
    const blanks = (own: string): string => ((fromLetters + toLetters ? own : inherited).includes('b') ? 'b' : '');
    return [{ field: `${from}${blanks(fromLetters)},${to ? to + blanks(toLetters) : ''}`, type: 'text', ...order }];
  }
  const count = Number(to || from) - Number(from) + 1;
  if (key.includes('.') || count < 1 || count > 1000) {
    throw refuse(`-k${key} is no range of whole fields. Add --format lines to read the input as GNU sort does.`);
  }
  return Array.from({ length: count }, (_, i) => ({ field: String(Number(from) + i), type: 'text', ...order }));
}

/** What a key of ours leaves open, the flags fill in. */
function ownKey(key: string, letters: string, isLines: boolean, delimited: boolean): KeySpec {
  const spec = parseKeySpec(key);
  const { descending, ...order } = orderOf(letters, isLines, `-${letters}`);
  const blanks = letters.includes('b') ? 'b' : '';
  const isField = /^[1-9]\d*$/.test(spec.field);
  if (isLines && isField && delimited) spec.field = `${spec.field}${blanks},${spec.field}`;
  if (isLines && spec.field === '0' && blanks) spec.field = '1b,';
  if (spec.type === 'auto') Object.assign(spec, isLines && { type: 'text' }, order);
  return { ...spec, descending: spec.descending || descending };
}

/** Lines follow GNU's rules to the byte. Cells get our own types, which know `$1,200` and `N/A`. */
function orderOf(letters: string, isLines: boolean, shown: string): Partial<KeySpec> & Pick<KeySpec, 'descending'> {
  if (/[diR]/.test(letters)) {
    throw refuse(`${shown} is not supported: a key takes only the letters b, f, g, h, M, n, r and V.`);
  }
  const kinds = [...new Set(letters.match(/[ghMnV]/g))];
  if (kinds.length > 1) throw refuse(`-${kinds.join(' and -')} are different orders. Give a key only one.`);
  const [kind = ''] = kinds;
  const flag = [`-${letters.includes('f') ? 'f' : ''}${kind}`, `-${kind}`].find((name) => name in GNU_TYPES);
  const type = GNU_TYPES[flag as GnuFlag];
  const followsGnu = isLines || kind === 'M' || kind === 'V';
  return { descending: letters.includes('r'), ...(flag && { type, args: followsGnu ? [flag] : undefined }) };
}

function sizeOf(size: string): string {
  if (/^\d+%$/.test(size)) return `${Math.floor((os.totalmem() * parseInt(size, 10)) / 100)}b`;
  if (/^\d+[bkmgt]?$/i.test(size)) return /\d$/.test(size) ? `${size}k` : size;
  throw refuse(`-S must be a size such as 512M, 2G or 50%, not ${quote(size)}.`);
}
