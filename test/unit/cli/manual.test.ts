import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { sandbox } from '../output/sandbox';
import { CLI } from './run-cli';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const INPUT_FOLDERS = ['docs/examples', 'media/samples'];

const read = (page: string) => fs.readFileSync(path.resolve(ROOT, page), 'utf8');
const prose = (page: string) => read(page).replace(/^```[^]*?^```$/gm, '');
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);

const pages = ['.', 'docs'].flatMap((folder) =>
  fs
    .readdirSync(path.join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.posix.join(folder, name)),
);

/** A page's `console` blocks. A line that starts with `$ ` is a command, and the lines under it are what it prints. */
const examples = (page: string) => captures(read(page), /^```console\n([^]*?)^```$/gm);

/** What a terminal shows for one line of shell, with paths relative to `cwd`. */
function printed(command: string, cwd: string) {
  const script = `total-sort() { "$NODE" "$CLI" "$@"; }; exec 2>&1; ${command}`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI };
  const { stdout, error } = spawnSync('bash', ['-c', script], { cwd, env, encoding: 'utf8', input: '' });
  if (error) throw error;
  return stdout.replaceAll(`${cwd}/`, '');
}

/** The line that says how the input was read. An example may leave it out. */
const READ_AS = /^Read as .*\n/gm;

test.skipIf(process.platform === 'win32').for(pages.filter((page) => examples(page).length > 0))(
  'the commands of %s print what it shows',
  (page) => {
    // One folder for the page, since an example may read what an earlier one wrote.
    const box = sandbox();
    for (const folder of INPUT_FOLDERS) fs.cpSync(path.join(ROOT, folder), box.dir, { recursive: true });
    for (const shown of examples(page)) {
      const transcript = captures(shown, /^\$ (.*)$/gm).map((command) => `$ ${command}\n${printed(command, box.dir)}`);
      const actual = transcript.join('');
      expect.soft(shown.match(READ_AS) ? actual : actual.replace(READ_AS, '')).toBe(shown);
    }
  },
);

/** The anchors that GitHub gives a page's headings. */
const anchors = (page: string) =>
  captures(prose(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading that it has', () => {
  const dead = pages.flatMap((page) =>
    captures(prose(page), /\]\((?!https?:)([^)\s]+)\)/g)
      .filter((link) => {
        const [file, anchor] = link.split('#');
        const target = path.resolve(ROOT, file ? path.join(path.dirname(page), file) : page);
        return !fs.existsSync(target) || (anchor !== undefined && !anchors(target).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(dead).toEqual([]);
});
