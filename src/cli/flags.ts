import path from 'node:path';
import { Option } from 'commander';
import {
  type Input,
  type JobOptions,
  OPTION_NAMES,
  type OptionName,
  OPTIONS,
  parseBoundaryList,
  parseOptions,
} from '../engine';
import { boundariesFromFile } from './boundaries';
import { expandWildcards } from './wildcards';

/** What commander parsed: the job's options as typed, and the command line's own flags. */
export interface Flags extends Partial<Record<Exclude<OptionName, 'keys'>, string | boolean>> {
  key?: string[];
  output?: string;
  parts?: string;
  overwrite?: boolean;
  boundariesFile?: string;
  exportBoundaries?: string;
  exportLong?: boolean;
  spark?: string;
  sparkArg?: string[];
  quiet?: boolean;
  check?: boolean;
}

const SHORT_FLAGS: Partial<Record<OptionName, string>> = { keys: '-k', unique: '-u', zeroTerminated: '-z' };

const PLACEHOLDERS: Partial<Record<OptionName, string>> = {
  keys: 'key',
  delimiter: 'text',
  comment: 'text',
  array: 'path',
  locale: 'tag',
  boundaries: 'list',
  hashField: 'field',
  script: 'file',
  memory: 'size',
  splitSize: 'size',
  tempDir: 'dir',
};

/** What the command line adds to an option's description. */
const USAGE_HINTS: Partial<Record<OptionName, string>> = {
  format: `One of ${OPTIONS.format.expects}.`,
  quote: `One of ${OPTIONS.quote.expects}.`,
  keep: `One of ${OPTIONS.keep.expects}.`,
  keys: 'Repeat it for several keys.',
  partitioner: `One of ${OPTIONS.partitioner.expects}.`,
  boundaries: 'A comma list or a JSON array.',
};

export function flagOf(option: string): string {
  return option === 'keys' ? '--key' : `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

const typeOf = (name: OptionName): string => OPTIONS[name].schema.def.type;

/** The flags that stand for the job options `names`. */
export function flagsFor(names: readonly OptionName[]): Option[] {
  return names.flatMap((name) => {
    const spellings = [SHORT_FLAGS[name], flagOf(name)].filter(Boolean).join(', ');
    const placeholder = PLACEHOLDERS[name] ?? (typeOf(name) === 'number' ? 'n' : 'name');
    const flag = new Option(
      typeOf(name) === 'boolean' ? spellings : `${spellings} <${placeholder}>`,
      [OPTIONS[name].description, USAGE_HINTS[name]].filter(Boolean).join(' '),
    );
    if (name === 'keys') flag.argParser((key: string, earlier: string[] = []) => [...earlier, key]);
    return name === 'header' ? [flag, new Option('--no-header', 'The first row is data.')] : [flag];
  });
}

/** Whatever does not convert stays as typed, so that `parseOptions` can quote it. */
function valueOf(name: OptionName, flags: Flags): unknown {
  if (name === 'keys') return flags.key;
  if (name === 'boundaries' && flags.boundariesFile !== undefined) return boundariesFromFile(flags.boundariesFile);
  const value = flags[name];
  if (typeof value !== 'string' || value === '') return value;
  if (name === 'boundaries') return parseBoundaryList(value);
  if (name === 'script') return path.resolve(value);
  return typeOf(name) === 'number' && /^-?\d*\.?\d+$/.test(value) ? Number(value) : value;
}

export function jobOptions(flags: Flags): JobOptions {
  return parseOptions(Object.fromEntries(OPTION_NAMES.map((name) => [name, valueOf(name, flags)])));
}

export function inputsOf(names: readonly string[]): Input[] {
  const paths = process.platform === 'win32' ? names.flatMap((name) => expandWildcards(name)) : names;
  return paths.map((name) => (name === '-' ? { kind: 'stdin' } : { kind: 'file', path: name }));
}
