import type { Language } from '../language';
import { cpp } from './cpp';
import { css, less, sass, scss } from './css';
import { json, yaml } from './data';
import { go } from './go';
import { java } from './java';
import { javascript, tsx, typescript } from './javascript';
import { markdown } from './markdown';
import { html, xml } from './markup';
import { php } from './php';
import { python } from './python';
import { rust } from './rust';

/** VS Code's identifiers, and the short names that a code block or a script may have. */
const NAMES: [Language, string][] = [
  [cpp, 'c cpp cuda-cpp'],
  [css, 'css postcss tailwindcss'],
  [go, 'go'],
  [html, 'html vue svelte'],
  [java, 'java'],
  [javascript, 'javascript javascriptreact js jsx'],
  [json, 'json jsonc json5 snippets'],
  [less, 'less'],
  [markdown, 'markdown md'],
  [php, 'php'],
  [python, 'python py'],
  [rust, 'rust rs'],
  [sass, 'sass'],
  [scss, 'scss'],
  [tsx, 'typescriptreact tsx'],
  [typescript, 'typescript ts'],
  [xml, 'xml xsl svg'],
  [yaml, 'yaml yml dockercompose github-actions-workflow'],
];

export const LANGUAGES = new Map(
  NAMES.flatMap(([language, names]) => names.split(' ').map((name) => [name, language])),
);
