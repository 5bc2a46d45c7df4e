import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { survey } from '../../../src/extension/in-place/survey';
import { requestOf, unmark } from '../../editor/suite/marked';
import { cases, sort } from './marked';

describe('the recorded selections', () => {
  const lines = fs.readFileSync('test/fixtures/selections.jsonl', 'utf8').trim().split('\n');
  for (const { id, name, text, options, expected, unchanged, keepsOrder } of lines.map((line) => JSON.parse(line))) {
    test.each(['\n', '\r\n'])(`${id}, with %j`, async (eol) => {
      const result = await sort(text.replaceAll('\n', eol), options, name);
      if (unchanged) expect(result.message).toMatch(/Order matters/);
      else if (keepsOrder) expect(result.split(eol).filter((line) => keepsOrder.includes(line))).toEqual(keepsOrder);
      else expect(result).toBe(expected.replaceAll('\n', eol));
      if (keepsOrder) expect(result).not.toBe(unmark(text).text);
    });
  }
});

// prettier-ignore
cases('what a caret and a selection mean', [
  ['the innermost list', 'x = { b: [3, ‸1], a: 2 };', 'x = { b: [1, 3], a: 2 };'],
  ['a list of one item is passed over', 'x = { b: [‸1], a: 2 };', 'x = { a: 2, b: [1] };'],
  ['a caret before a bracket is outside it', 'x = { b: ‸[3, 1], a: 2 };', 'x = { a: 2, b: [3, 1] };'],
  ['unless no list is around it', 'x = [3, 1]‸;', 'x = [1, 3];'],
  ['two carets in one list', 'x = [‸3, ‸1];', 'x = [1, 3];'],
  ['carets in two lists', 'x = [[‸3, 1], [2, ‸0]];', 'x = [[1, 3], [0, 2]];'],
  ['statements need a selection', 'b();\n‸a();\n', /only when they are selected/],
  ["so do a method's", 'class A { z() { ‸b(); a(); } y() {} }', /only when they are selected/],
  ['a caret on imports asks', "‸import b from 'b';\nimport a from 'a';\nf();", /these 2 imports/],
  ['only the touched items move', 'x = [9, «3, 2», 1];', 'x = [9, 2, 3, 1];'],
  ['partly selected items move whole', 'x = { pe«ar: 1, fi»g: 2 };', 'x = { fig: 2, pear: 1 };'],
  ['selected arguments', 'f(«c, a(2, 1), b»)', 'f(a(2, 1), b, c)'],
  ['arguments around a caret', 'f(‸b, a)', /go by their position/],
  ['arguments on a selected line', '«f(b, a);»', /go by their position/],
  ['a selected function keeps its statements', '«function f() {\n  b();\n  a();\n}»', /inside the one item/],
  ['two lists in one item', '«x = f([2, 1]).g([4, 3]);»', /2 lists/],
  ['words in a string', "x = '«b a»';", "x = 'a b';"],
  ['lines in a comment', '/*\n«b\na»\n*/', '/*\na\nb\n*/'],
  ['lines that are no list', 'x = «b +\n  a»;', /not the items of one list/],
  ['fragments trade places', 'f(«g(b, a)», 1, «c»)', 'f(c, 1, g(b, a))'],
  ['whole items under cursors keep their separators', 'x = {\n«  c: 1,»\n  z: 0,\n«  a: 2» }', 'x = {\n  a: 2,\n  z: 0,\n  c: 1 }'],
  ['and their ties', 'enum E { «Up», «Down» }', /numbered by its place/],
  ['plain values that the tree does not list', 'let x: Map<«b, a»>;', 'let x: Map<a, b>;'],
  ['parts of an expression', 'const «b = 1, a = b»;', /nothing to sort/],
  ['operands', 'x = «b || a»;', /first operand/],
  ['halves of words', 'let x: Map<«bb, a»a>;', /nothing to sort/],
  ['the marks of a comment stay', '/* «z\nc\nb\na» */', '/* z\nb\nc\na */'],
  ['numbers as code spells them', 'x = [‸1_000, 0x10, 9];', 'x = [9, 0x10, 1_000];'],
  ['lists under cursors sort by themselves', 'f([«3, 1»]);\ng([«b, a»]);', 'f([1, 3]);\ng([a, b]);'],
], 'a.ts');

// prettier-ignore
cases('the promise', [
  ['fragments that would not parse', '«let» x = «1»;', /syntax error/],
  ['bare lines that would not parse', '«x = [\n  1,\n];»', /syntax error/, { way: 'lines' }],
  ['bare lines that do', 'x = [\n«  b +\n  a +»\n1];', 'x = [\n  a +\n  b +\n1];', { format: 'lines' }],
  ['statements that would join', '«[a].x()\nlet b = c»', /run into each other/, { order: 'reverse' }],
  ['an error in the list', 'x = [‸b, a c, d];', /has an error/],
  ['an error elsewhere', 'x = [‸b, a];\nlet = = ;', 'x = [a, b];\nlet = = ;'],
  ['a comment does not swallow a bracket', 'x = [‸b, // why\n  a];', 'x = [a,\n  b // why\n  ];'],
], 'a.ts');

// prettier-ignore
cases('JavaScript and TypeScript', [
  ['comments go along', 'x = {‸\n  // B\n  b: 1, // bee\n\n  /** A */\n  a: 2\n};', 'x = {\n  /** A */\n  a: 2,\n\n  // B\n  b: 1 // bee\n};'],
  ['a licence stays on top', "// Copyright\n«import b from 'b';\nimport a from 'a';»", "// Copyright\nimport a from 'a';\nimport b from 'b';"],
  ['nothing passes a spread', 'x = {‸ d, c, ...r, b, a };', 'x = { c, d, ...r, a, b };'],
  ['unless the user insists', 'x = {‸ b, ...a };', 'x = { ...a, b };', { way: 'anyway' }],
  ['or an import for its effects', "«import c from 'c';\nimport 'z';\nimport b from 'b';\nimport a from 'a';»", "import c from 'c';\nimport 'z';\nimport a from 'a';\nimport b from 'b';"],
  ['names by their own name', "import { ‸type b, a as z } from 'm';", "import { a as z, type b } from 'm';"],
  ['members with decorators', 'class A {‸\n  @z() b = 1;\n  static async a() {}\n}', 'class A {\n  static async a() {}\n  @z() b = 1;\n}'],
  ['a field stays after one that it reads', 'class A {‸ c = 1; b = this.c; a = 2; }', 'class A { a = 2; c = 1; b = this.c; }'],
  ['a constant stays after one that it needs', '«const c = 1;\nfunction f() { return c; }\nconst b = f();\nconst a = 2;»', 'const a = 2;\nconst c = 1;\nconst b = f();\nfunction f() { return c; }'],
  ['an interface', 'interface A {‸ b: 1; a(): void }', 'interface A { a(): void; b: 1 }'],
  ['an enum with values', 'enum E {‸ B = 1, A = 2 }', 'enum E { A = 2, B = 1 }'],
  ['a union with leading bars', "type T =\n  // B\n  | ‸'b'\n  | 'a';", "type T =\n  | 'a'\n  // B\n  | 'b';"],
  ['stacked labels move as one', 'switch (k) {‸ case 3: case 1: break; case 2: return; default: f(); }', 'switch (k) { case 2: return; case 3: case 1: break; default: f(); }'],
  ['a case that falls through', 'switch (k) {‸ case 2: f(); case 1: break; }', /falls through/],
  ['a last case without a break', 'switch (k) {‸ case 2: break; case 1: f(); }', /falls through/],
  ['attributes', '<A ‸c b="1" {...p} a />', '<A b="1" c {...p} a />', {}, 'a.tsx'],
  ['elements', '<ul>\n  {/* c */}\n  «<li>b</li>\n  <li>a</li>»\n</ul>', '<ul>\n  {/* c */}\n  <li>a</li>\n  <li>b</li>\n</ul>', {}, 'a.tsx'],
  ['objects by a field', "x = [‸{ n: 'a', p: { q: 10 } }, { n: 'b', p: { q: 9 } }];", "x = [{ n: 'b', p: { q: 9 } }, { n: 'a', p: { q: 10 } }];", { keys: ['p.q'] }],
], 'a.ts');

// prettier-ignore
cases('JSON and YAML', [
  ['comments and a trailing comma', '{\n  // B\n  "b": 1,\n  "a": 2,\n}', '{\n  "a": 2,\n  // B\n  "b": 1,\n}'],
  ['by value', '{"a": 10, "b": 9}', '{"b": 9, "a": 10}', { keys: ['value'] }],
  ['by two fields', '[{"a":1,"b":"x"},{"a":2,"b":"x"},{"a":3,"b":"w"}]', '[{"a":3,"b":"w"},{"a":2,"b":"x"},{"a":1,"b":"x"}]', { keys: ['b', 'a:desc'] }],
  ['rows by position', '[["a", 2], ["b", 1]]', '[["b", 1], ["a", 2]]', { keys: ['2'] }],
  ['all levels, less the arrays', '{"b": [2, {"z": 1, "y": ‸2}], "a": {"d": 1, "c": 2}}', '{"a": {"c": 2, "d": 1}, "b": [2, {"y": 2, "z": 1}]}', { allLevels: true }],
  ['all levels of YAML', 'b:\n  - z: 1\n    y: 2\n  - a\na: {d: 1, c: 2}\n', 'a: {c: 2, d: 1}\nb:\n  - y: 2\n    z: 1\n  - a\n', { allLevels: true }, 'a.yaml'],
  ['an alias follows its anchor', 'c: &x 1\nb: *x\na: 2\n', 'a: 2\nc: &x 1\nb: *x\n', {}, 'a.yaml'],
  ['a caret in the indentation', 'z:\n‸  b: 1\n  a: 2\ny: 1\n', 'z:\n  a: 2\n  b: 1\ny: 1\n', {}, 'a.yaml'],
  ['an indented comment stays with its parent', 'b:\n  x: 1\n  # y: 2\na: |\n  text\n', 'a: |\n  text\nb:\n  x: 1\n  # y: 2\n', {}, 'a.yaml'],
  ['entries by a field', '- n: a\n  v: 2\n- n: b\n  v: 1\n', '- n: b\n  v: 1\n- n: a\n  v: 2\n', { keys: ['v'] }, 'a.yaml'],
], 'a.json');

// prettier-ignore
cases('Markdown', [
  ['markup is no part of a key', '- [x] **c**\n- [b](z)\n- `a`\n', '- `a`\n- [b](z)\n- [x] **c**\n'],
  ['children follow a wider number', '9. b\n   - x\n10. a\n    - y\n', '9. a\n   - y\n10. b\n    - x\n'],
  ['a list in a quote', '> - ‸b\n>   c\n> - a\n', '> - a\n> - b\n>   c\n'],
  ['sections', '# T\n\n«## b\n\ntext\n\n### z\n\n## a\n\nmore»\n', '# T\n\n## a\n\nmore\n\n## b\n\ntext\n\n### z\n'],
  ['all levels', '- b\n  - z\n  - y\n- a\n', '- a\n- b\n  - y\n  - z\n', { allLevels: true }],
  ['all levels of sections', '«# b\n## z\n## y\n# a»\n', '# a\n# b\n## y\n## z\n', { allLevels: true }],
  ['a caret in a paragraph means no list elsewhere', 'text\n\n- b\n- a\n', /no list around/],
  ['a caret below the only list means it', '- b\n- a\n‸', '- a\n- b\n'],
  ['duplicates leave no hole in the numbers', '1. b\n2. b\n3. a\n', '1. a\n2. b\n', { unique: true }],
  ['a column after an empty cell', '|a|b|c|\n|-|-|-|\n|x||2|\n|y|z|1|\n', '|a|b|c|\n|-|-|-|\n|y|z|1|\n|x||2|\n', { keys: ['c'] }],
  ['lines of a paragraph', '«b\na»\n', 'a\nb\n'],
  ['a code block in its own language', '```json\n{‸"b": 1, "a": 2}\n```\n', '```json\n{"a": 2, "b": 1}\n```\n'],
  ['front matter', '---\n‸b: 1\na: 2\n---\n', '---\na: 2\nb: 1\n---\n'],
], 'a.md');

// prettier-ignore
cases('CSS', [
  ['a longhand stays before the shorthand that overrules it', 'a {‸ top: 0; margin-top: 1px; margin: 0 }', 'a { margin-top: 1px; margin: 0; top: 0 }'],
  ['and after one of another name', 'a {‸ inset: 0; bottom: 1px; color: red }', 'a { color: red; inset: 0; bottom: 1px }'],
  ['a fallback stays first', 'a {‸ top: 0; top: 1vh; color: red; }', 'a { color: red; top: 0; top: 1vh; }'],
  ['rules that may both apply', '«.b { top: 0 }\n.a { top: 1px }»', /both involve top/],
  ['selectors', '‸b, a { top: 0 }', 'a, b { top: 0 }'],
  ['a variable follows one that it uses', '«$c: 1;\n$b: $c;\n$a: 2;»', '$a: 2;\n$c: 1;\n$b: $c;', {}, 'a.scss'],
  ['a map', '$m: (‸\n  b: 1,\n  a: 2\n);', '$m: (\n  a: 2,\n  b: 1\n);', {}, 'a.scss'],
  ['nested rules stay after declarations', 'a {‸ top: 0; color: red; &:hover { top: 1px } }', 'a { color: red; top: 0; &:hover { top: 1px } }', {}, 'a.scss'],
  ['Less', '«@c: 1;\n@b: @c;\n@a: 2;»', '@a: 2;\n@c: 1;\n@b: @c;', {}, 'a.less'],
  ['indented Sass', 'a\n  ‸top: 0\n  color: red\n', 'a\n  color: red\n  top: 0\n', {}, 'a.sass'],
], 'a.css');

// prettier-ignore
cases('other grammars', [
  ['Python functions', '«@d\ndef b():\n    return 1  # one\n\n\n# A\ndef a():\n    pass»\n', '# A\ndef a():\n    pass\n\n\n@d\ndef b():\n    return 1  # one\n', {}, 'a.py'],
  ['a class follows its base', '«class B: pass\nclass A(B): pass»\n', /both involve B/, {}, 'a.py'],
  ['keyword arguments', 'f(z, ‸b=1, a=2)', 'f(z, a=2, b=1)', {}, 'a.py'],
  ['a dictionary', 'x = {‸"b": 1, "a": 2, **c}', 'x = {"a": 2, "b": 1, **c}', {}, 'a.py'],
  ['Go imports', 'package p\nimport (‸\n\ta "z"\n\t"b"\n)\n', 'package p\nimport (\n\t"b"\n\ta "z"\n)\n', {}, 'a.go'],
  ['iota', 'package p\nconst (‸\n\tB = iota\n\tA\n)\n', /from their places/, {}, 'a.go'],
  ['Go cases', 'package p\nfunc f() {\n\tswitch k {‸\n\tcase 2:\n\tcase 1:\n\t\tg()\n\t}\n}', 'package p\nfunc f() {\n\tswitch k {\n\tcase 1:\n\t\tg()\n\tcase 2:\n\t}\n}', {}, 'a.go'],
  ['Rust fields', 'struct S {‸\n  /// B\n  #[z]\n  pub b: u8,\n  a: u8\n}', 'struct S {\n  a: u8,\n  /// B\n  #[z]\n  pub b: u8\n}', {}, 'a.rs'],
  ['Rust arms', 'fn f() { match k {‸ B => {} A => 1, _ => 2 } }', 'fn f() { match k { A => 1, B => {} _ => 2 } }', {}, 'a.rs'],
  ['Java members', 'class K {‸\n  @Z void b() {}\n  int a;\n}', 'class K {\n  int a;\n  @Z void b() {}\n}', {}, 'a.java'],
  ['Java cases', 'class K { void f() { switch (k) {‸ case 2: break; case 1: return; } } }', 'class K { void f() { switch (k) { case 1: return; case 2: break; } } }', {}, 'a.java'],
  ['includes', '«#include <b.h>\n#include "a.h"\n»int x;', '#include "a.h"\n#include <b.h>\nint x;', {}, 'a.c'],
  ['members stay under their access', 'class API K {‸\n public:\n  void c();\n  void b();\n private:\n  void a();\n};', 'class API K {\n public:\n  void b();\n  void c();\n private:\n  void a();\n};', {}, 'a.cpp'],
  ['includes with CRLF', '«#include <b>\r\n#include <a>»\r\nint x[] = {2, 1};\r\n', '#include <a>\r\n#include <b>\r\nint x[] = {2, 1};\r\n', {}, 'a.c'],
  ['a layout', 'struct S {‸ int b; char a; };', /layout/, {}, 'a.c'],
  ['a condition in a list', 'int x[] = {‸ 3,\n#if A\n2,\n#endif\n1 };', /preprocessor/, {}, 'a.c'],
  ['C cases', 'void f() { switch (k) {‸ case 3: case 1: break; case 2: return; } }', 'void f() { switch (k) { case 2: return; case 3: case 1: break; } }', {}, 'a.c'],
  ['PHP keys', "<?php $x = [‸'b' => 1, 'a' => 2];", "<?php $x = ['a' => 2, 'b' => 1];", {}, 'a.php'],
  ['XML elements', '<r>\n  <!-- B -->\n  <s name="b">1</s>\n  <s name="a">2</s>\n</r>', '<r>\n  <s name="a">2</s>\n  <!-- B -->\n  <s name="b">1</s>\n</r>', {}, 'a.xml'],
  ['XML by a child', '<r><d><v>2</v></d><d><v>1</v></d></r>', '<r><d><v>1</v></d><d><v>2</v></d></r>', { keys: ['v'] }, 'a.xml'],
  ['HTML attributes', '<a ‸id="x" class="y">t</a>', '<a class="y" id="x">t</a>', {}, 'a.html'],
  ['class names', '<a class="«b a»">t</a>', '<a class="a b">t</a>', {}, 'a.html'],
  ['elements in running text', '<p>‸<i>b</i> and <b>a</b></p>', /between the items/, {}, 'a.html'],
  ["a page's script", '<p></p><script>x = [‸2, 1]</script>', '<p></p><script>x = [1, 2]</script>', {}, 'a.html'],
]);

// prettier-ignore
cases('actions', [
  ['descending', '[1, 10, 9]', '[10, 9, 1]', { order: 'descending' }],
  ['reverse', '{"b": 1, "c": 2, "a": 3}', '{"a": 3, "c": 2, "b": 1}', { order: 'reverse' }],
  ['duplicates go, and the order stays', '["b", "a", "b"]', '["b", "a"]', { order: 'keep', unique: true }],
  ['a repeat that overrules another stays', '{"a": 1, "a": 2, "a": 1}', '{"a": 1, "a": 2, "a": 1}', { order: 'keep', unique: true }],
  ['the last of the repeats', '["b", "a", "b", "c"]', '["a", "b", "c"]', { order: 'keep', unique: true, keep: 'last' }],
  ['the last with a key', '[{"a": 1}, {"a": 0}, {"a": 1, "b": 1}]', '[{"a": 0}, {"a": 1, "b": 1}]', { unique: true, keys: ['a'], keep: 'last' }],
  ['another spelling is no repeat', '[1, 1.0, 1]', '[1.0, 1]', { unique: true, keys: ['0'], keep: 'last' }],
  ['a listed order', '[{"p": "low"}, {"p": "high"}]', '[{"p": "high"}, {"p": "low"}]', { keys: ['p:order(high,low)'] }],
  ['a field from the end', '[["a", 2], ["b", 1]]', '[["b", 1], ["a", 2]]', { keys: ['-1'] }],
  ['duplicates by two keys', '[[1, 2, 9], [1, 3], [1, 2]]', '[[1, 2, 9], [1, 3]]', { unique: true, keys: ['1', '2'] }],
  ['a path as jq writes it', '[{"a": [2, 0]}, {"a": [1, 9]}]', '[{"a": [1, 9]}, {"a": [2, 0]}]', { keys: ['.a[0]'] }],
  ['duplicates by a key', '[{"a": 1, "b": 1}, {"a": 0}, {"a": 1}]', '[{"a": 0}, {"a": 1, "b": 1}]', { unique: true, keys: ['a'] }],
  ['a column is the key of its items', '{\n  "a": «2»,\n  "b": «1»\n}', '{\n  "b": 1,\n  "a": 2\n}', { byColumn: true }],
  ['a saved field that is not there', '["b", "a"]', '["a", "b"]', { keys: ['price:desc'], saved: ['keys'] }],
  ['a saved type that does not fit', '["b", "a"]', '["a", "b"]', { keys: ['0:number:desc'], saved: ['keys'] }],
  ['a saved key that fits', '["a", "b"]', '["b", "a"]', { keys: ['0:desc'], saved: ['keys'] }],
  ['a saved format is not for code', '[\n"b",\n"a"\n]', '[\n"a",\n"b"\n]', { format: 'csv', saved: ['format'] }],
], 'a.json');

test('a field that the caller names must be there', async () => {
  await expect(sort('[{"a": 1}, {"a": 2}]', { keys: ['b'] }, 'a.json')).rejects.toThrow(/no field "b".*"a"/);
});

test('a shuffle reaches every order', async () => {
  const orders = new Set();
  for (let time = 0; time < 200; time++) orders.add(await sort('[1, 2, 3]', { order: 'shuffle' }, 'a.json'));
  expect(orders.size).toBe(6);
});

test('a seed makes a shuffle repeatable', async () => {
  const shuffle = (seed) => sort('[1, 2, 3]', { order: 'shuffle', seed }, 'a.json');
  const orders = await Promise.all(Array.from({ length: 60 }, (_, seed) => shuffle(seed)));
  expect(new Set(orders).size).toBe(6);
  for (const [seed, order] of orders.entries()) expect(await shuffle(seed)).toBe(order);
});

test.each([
  ['{"b": 1, "a": 2}', 'a.json', '2 keys'],
  ['x = { b: 1, ‸a: 2 };', 'a.js', '2 properties'],
])('the items of %s are named in the plural', async (marked, name, what) => {
  expect(await survey(requestOf(marked, {}, name))).toMatchObject({ what });
});

test('Sort By offers the fields of objects, and the name of anything else', async () => {
  const fieldsOf = async (marked) => (await survey(requestOf(marked, {}, 'a.json'))).columns.map(({ field }) => field);
  expect(await fieldsOf('[{"Name": "b"}, {"Name": "a"}]')).toEqual(['Name']);
  expect(await fieldsOf('{"b": {"n": 1}, "a": {"n": 2}}')).toEqual(['0', 'n']);
});
