// Lists of random items, comments and layouts in each language. A sort must keep the items, parse, and be final.
import fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { LANGUAGES } from '../../../src/extension/in-place/syntax/languages';
import { parse } from '../../../src/extension/in-place/syntax/parse';
import { requestOf } from '../../editor/suite/marked';
import { sort } from './marked';

const slashes = (text) => `// ${text}`;
const hash = (text) => `# ${text}`;
const stars = (text) => `/* ${text} */`;
const arrows = (text) => `<!-- ${text} -->`;

/** `§` is the list, and `@` an item's name. With `flows` items may share a line, and with `trails` the last may have a mark. */
// prettier-ignore
const LISTS = [
  ['ts', 'const x = {§};', ['@: 1', "'@': [2,\n1]", '@() { return "},"; }', '@'], { mark: ',', trails: true, flows: true, comment: slashes }],
  ['ts', 'class K {§}', ['@ = 1;', '@(): void {}', 'static get @() {\n  return 1;\n}'], { flows: true, comment: slashes }],
  ['ts', 'switch (k) {§}', ["case '@': return 1;", "case '@': {\n  f();\n  break;\n}"], { flows: true, comment: stars }],
  ['tsx', 'x = <A§/>;', ['@', '@="a > b"', '@={{ z: 1, y: 2 }}'], { flows: true, comment: stars }],
  ['js', '§', ["import {} from '@';", "import {\n  // none\n} from '@';"], { comment: slashes, top: true }],
  ['py', 'x = {§}', ['"@": 1', "'@': [2,\n 1]", '"@": "#,"'], { mark: ',', trails: true, flows: true, comment: hash }],
  ['py', '§', ['def @():\n    return 1', 'class @:\n    z = 1\n\n    y = 2', '@ = 1'], { comment: hash, top: true }],
  ['json', '{§}', ['"@": 1', '"@": {"z": [\n2], "y": "}"}'], { mark: ',', flows: true }],
  ['jsonc', '[§]', ['"@"', '["@", 1]'], { mark: ',', trails: true, flows: true, comment: slashes }],
  ['yaml', '§', ['@: 1', '"@":\n  - z\n  - y', '@:\n- z', '@: {z: 1}', "@: 'a # b'"], { comment: hash, top: true }],
  ['yaml', '§', ['- @', '- "@"', '- [@, 1]'], { comment: hash, top: true }],
  ['css', 'a {§}', ['@: 0', '@: url("a;b")', '@: a,\n b'], { mark: ';', trails: true, flows: true, comment: stars }],
  ['scss', '§', ['$@: 1px;', '$@: (z: 1, y: 2);'], { comment: slashes, top: true }],
  ['sass', '§', ['$@: 1px', '$@: red'], { top: true }],
  ['md', '§', ['- @', '- **@**\n  - z\n  - y', '- [ ] [@](z)\n  more'], { top: true }],
  ['md', '| a | b |\n| - | - |\n§', ['| @ | 1 |', '| `@` | |'], { top: true, tight: true }],
  ['go', 'package p\ntype S struct {§}', ['@ int', '@ struct {\nz int\n}', '@ []string `a:"b"`'], { comment: slashes }],
  ['rs', 'struct S {§}', ['@: u8', 'pub @: Map<Z, Y>', '#[z]\n@: (u8, u8)'], { mark: ',', trails: true, flows: true, comment: slashes }],
  ['java', 'class K {§}', ['int @;', 'void @() {\n}', 'class @ {}'], { flows: true, comment: slashes }],
  ['c', 'enum E {§};', ['@ = 1', '@ = (1 << 2)'], { mark: ',', trails: true, flows: true, comment: stars }],
  ['cpp', 'class K {§};', ['void @();', 'int @(int z) const {\n  return 1;\n}'], { flows: true, comment: slashes }],
  ['php', '<?php $x = [§];', ["'@' => 1", '"@" => [2,\n1]'], { mark: ',', trails: true, flows: true, comment: hash }],
  ['xml', '<r>§</r>', ['<e name="@"/>', '<e id="@">\n<z/><y/></e>', '<e>@</e>'], { flows: true, comment: arrows }],
  ['html', '<ul>§</ul>', ['<li>@</li>', '<li class="z"><b>@</b>\n</li>'], { flows: true, comment: arrows }],
  ['txt', '§', ['@', '@\n  z\n    y', '@\n\tz'], { top: true }],
];

const entry = fc.record({ shape: fc.nat(), above: fc.boolean(), after: fc.boolean(), gap: fc.nat(3) });
const names = fc.uniqueArray(fc.stringMatching(/^n[aBc](?:[1-9][0-9]?)?$/), { minLength: 2, maxLength: 7 });
const layout = fc.record({
  names,
  entries: fc.array(entry, { minLength: 7, maxLength: 7 }),
  trailing: fc.boolean(),
  crlf: fc.boolean(),
});

/** The marked document, and the texts that must come out whole. */
function write(frame, shapes, { mark = '', trails, flows, comment, top, tight }, { names, entries, trailing, crlf }) {
  const pieces = [];
  let list = '';
  names.forEach((name, at) => {
    const { shape, above, after, gap } = entries[at];
    const body = shapes[shape % shapes.length].replace('@', name);
    const lead = comment && above && (at === 0 || list.endsWith('\n')) ? `${comment(`about ${name}`)}\n` : '';
    const isLast = at === names.length - 1;
    const tail = comment && after ? ` ${comment(`after ${name}`)}` : '';
    list += lead + body + (isLast && !(trails && trailing) ? '' : mark) + tail;
    list += isLast ? '' : gap === 0 && flows && !tail ? ' ' : gap === 1 && !tight ? '\n\n' : '\n';
    pieces.push(body, lead.trim(), tail.trim());
  });
  const eol = (text) => (crlf ? text.replaceAll('\n', '\r\n') : text);
  return { marked: eol(frame.replace('§', () => `${top ? '' : '\n'}«${list}»\n`)), pieces: pieces.map(eol) };
}

const { compare } = new Intl.Collator('en', { numeric: true });
const solid = (text) => [...text.replace(/[\s«»]/g, '')].sort().join('');

test.each(LISTS)('%s: %j', async (ending, frame, shapes, style) => {
  const name = `a.${ending}`;
  const property = fc.asyncProperty(layout, async (chosen) => {
    const { marked, pieces } = write(frame, shapes, style, chosen);
    const sorted = await sort(marked, {}, name);
    expect(sorted).toBeTypeOf('string');

    expect(solid(sorted)).toBe(solid(marked));
    for (const piece of pieces) expect(sorted).toContain(piece);
    const found = sorted.replace(/(?:about|after) \w+/g, '').match(/\bn[a-cA-C]\d*\b/g);
    expect(found).toEqual(chosen.names.toSorted(compare));

    const language = LANGUAGES.get(requestOf('', {}, name).language);
    if (language) expect((await parse(language, sorted)).errors).toEqual([]);
    if (/^[jt]sx?$/.test(ending)) expect(ts.createSourceFile(name, sorted, 99).parseDiagnostics).toEqual([]);
    if (ending === 'json') JSON.parse(sorted);

    const [start, end] = [marked.indexOf('«'), sorted.length - (marked.length - 1 - marked.indexOf('»'))];
    expect(await sort(`${sorted.slice(0, start)}«${sorted.slice(start, end)}»${sorted.slice(end)}`, {}, name)).toBe(
      sorted,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
