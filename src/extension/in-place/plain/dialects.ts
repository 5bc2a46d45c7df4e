import type { Item } from '../list';
import type { Dialect } from './lines';

const TEXT: Dialect = { comment: /^(?:#\s|\/\/|\/\*)/, isText: true };

/** The name of `name = value`, so that `gap` comes before `gap-2`. */
function setting(line: string): Partial<Item> {
  const name = /^(?:export\s+)?["']?([\w.$-]+)["']?\s*(?::|[:?+]?=)/.exec(line)?.[1];
  const uses = Array.from(line.matchAll(/\$[{(]?([\w.]+)/g), ([, used]) => used);
  return name === undefined ? { uses } : { key: name, defines: [name], uses };
}

/** An annotation on a line of its own goes along like a comment. */
const CODE: Dialect = { comment: /^(?:#(?!\w)|\/\/|\/\*|--\s|\[[A-Z].*\]$|@\w+(?:\(.*\))?$)/, describe: setting };

const SETTINGS: Dialect = {
  comment: /^[#;]/,
  describe: (line) =>
    /^\[.*\]\s*(?:[#;].*)?$/.test(line) ? { fixed: 'each section is sorted by itself' } : setting(line),
};

/** A later pattern overrules an earlier one. */
const IGNORE: Dialect = {
  comment: /^#/,
  isFlat: true,
  describe: (line) => ({ key: line.replace(/^!/, ''), kind: line.startsWith('!') ? 'negations' : undefined }),
};

const OVERRULING: Dialect = {
  comment: /^#/,
  isFlat: true,
  describe: () => ({ ask: 'a later line overrules an earlier one that matches the same file' }),
};

const REQUIREMENTS: Dialect = {
  comment: /^#/,
  describe: (line) => (line.startsWith('-') ? { fixed: 'options stay in place' } : { key: /^[\w.-]*/.exec(line)?.[0] }),
};

/** The languages whose documents may hold records of more than a line, or a header. */
export const DATA_LANGUAGE = /^(?:plaintext|log|jsonl)$|[ct]sv/;

/** `isProgram` is false where a whole document is a list. */
export function dialectOf(language: string, name: string): Dialect & { isProgram: boolean } {
  const list = (dialect: Dialect): ReturnType<typeof dialectOf> => ({ ...dialect, isProgram: false });
  if (language === 'ignore' || /(?:^|[/\\])\.\w*ignore$/.test(name)) return list(IGNORE);
  if (/(?:CODEOWNERS|\.gitattributes)$/.test(name)) return list(OVERRULING);
  if (language === 'pip-requirements') return list(REQUIREMENTS);
  if (/^(?:ini|properties|dotenv|toml)$/.test(language) || /\.(?:toml|env)$/.test(name)) return list(SETTINGS);
  return DATA_LANGUAGE.test(language) ? list(TEXT) : { ...CODE, isProgram: true };
}

export const PROSE = TEXT;
