import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases, sort } from './marked';

cases('lines', [
  ['an empty document', '', /nothing to sort/],
  ['numbers sort as numbers', '10\n9\n-1.5\n', '-1.5\n9\n10\n'],
  ['lines of several numbers stay whole', '3 1\n2 9\n', '2 9\n3 1\n'],
  ['a partly selected line counts whole', 'z\npe«ar\nfi»g\na', 'z\nfig\npear\na'],
  ['a line that only the caret touches stays put', 'z«\nc\nb\n»a\n', 'z\nb\nc\na\n'],
  ['selections that share a line sort together', '«d\nc»c«c\nb»\na', 'b\nccc\nd\na'],
  ['a blank line stays where it is', 'b\n\na', 'a\n\nb'],
  ['CRLF is kept', 'b\r\nc\r\na', 'a\r\nb\r\nc'],
  ['characters of every width are moved intact', '😀\né\n€x\na\n', 'a\né\n€x\n😀\n', { keys: ['0:text'] }],
  ['unique drops identical lines only', '1\n1.0\n1\n0\n', '0\n1\n1.0\n', { unique: true }],
  ['unique with a key keeps the first', 'b 1\na 2\nb 0', 'a 2\nb 1', { unique: true, keys: ['1'] }],
  ['unique spares unreadable keys', 'x\n1\nx\n', '1\nx\nx\n', { unique: true, keys: ['0:number'] }],
  ['numbers, when asked for, keep the layout', '9  3\n1 7\n', '1  3\n7 9\n', { format: 'numbers' }],
  [
    'a log entry takes its trace along',
    '2025-05-01T08:00:03Z b\n  at x\n2025-05-01T08:00:01Z a\n',
    '2025-05-01T08:00:01Z a\n2025-05-01T08:00:03Z b\n  at x\n',
  ],
]);

cases('lists with an element a line', [
  ['commas stay in their places', '"b",\n"c",\n"a"\n', '"a",\n"b",\n"c"\n'],
  ['commas do not spoil numbers', '10,\n9,\n100,\n', '9,\n10,\n100,\n'],
  ['a comment goes with its element', '10, // ten, or so\n9 // nine', '9, // nine\n10 // ten, or so'],
  ['a comment above an element goes with it', 'c,\n// note\nb,\na', 'a,\n// note\nb,\nc'],
  ['so does a block comment', '/**\n * B\n */\nb: 1;\na: 2;', 'a: 2;\n/**\n * B\n */\nb: 1;'],
  [
    'blank lines, and comments that stand alone, stay',
    '// top\n\nc,\n\nb,\na\n// end',
    '// top\n\na,\n\nb,\nc\n// end',
  ],
  [
    'an element spans the lines of its brackets',
    '{\n  "b": {\n    "z": "}",\n    "y": [1]\n  },\n  "a": 2\n}',
    '{\n  "a": 2,\n  "b": {\n    "z": "}",\n    "y": [1]\n  }\n}',
  ],
  ['elements that open and close on their own lines', '{\n  id: 2\n},\n{\n  id: 1\n}', '{\n  id: 1\n},\n{\n  id: 2\n}'],
  [
    'an import of several lines',
    "import z, {\n  y,\n} from 'z';\nimport a from 'a';",
    "import a from 'a';\nimport z, {\n  y,\n} from 'z';",
  ],
  ['unique spares an element with a comment of its own', 'a,\n// why\na,\na', 'a,\n// why\na', { unique: true }],
  ['an address is no comment', '"http://b",\n"http://a"', '"http://a",\n"http://b"'],
  ['commas in brackets and quotes are not marks', 'g(1),\nf(1, "2")', 'f(1, "2"),\ng(1)'],
  ['semicolons work alike', 'top: 0;\ncolor: red', 'color: red;\ntop: 0'],
  ['the brackets around a list stay', '{\n  "b": 1,\n  "a": 2\n}\n', '{\n  "a": 2,\n  "b": 1\n}\n'],
  ['unique leaves a valid list', 'b,\na,\nb', 'a,\nb', { unique: true }],
  ['rows with empty last cells are no list', 'c,1,\nb,2,\na,3,x', 'a,3,x\nb,2,\nc,1,'],
]);

// prettier-ignore
cases('indentation', [
  ['children stay with their parents', 'b\n  z\n  y\na\n  x\n', 'a\n  x\nb\n  z\n  y\n'],
  ['a caret among children means those', 'b\n  z‸\n  y\na\n', 'b\n  y\n  z\na\n'],
  ['a selection takes the children below it along', '«b\na»\n  x\n', 'a\n  x\nb\n'],
  ['and the parent above it', 'b\n  «x\na»\n', 'a\nb\n  x\n'],
  ['all levels', 'b\n\tz\n\ty\na\n', 'a\nb\n\ty\n\tz\n', { allLevels: true }],
  ['numbers that are lined up have no children', '100\n  9\n 10\n', '  9\n 10\n100\n'],
  ['numbering stays', '1. b\n2. a\n', '1. a\n2. b\n'],
  ['numbers out of order are no numbering', '2. a\n1. b\n', '1. b\n2. a\n'],
  ['a block takes its end along', '«def b\n  1\nend\n\ndef a\n  2\nend»\n', 'def a\n  2\nend\n\ndef b\n  1\nend\n', {}, 'a.rb'],
  ['and its branches', '«if b; then\n x\nfi\nif a; then\n y\nelse\n z\nfi»', 'if a; then\n y\nelse\n z\nfi\nif b; then\n x\nfi', {}, 'a.sh'],
  ['words that only look like its end', 'x = [\n«  open,\n  done,\n  endpoint»\n]', 'x = [\n  done,\n  endpoint,\n  open\n]', {}, 'a.rb'],
  ['a stray bracket closes nothing', '«b() {\n  x) y\n}\na() {\n}»', 'a() {\n}\nb() {\n  x) y\n}', {}, 'a.sh'],
  ['a command is no list of words', '«rm b | a»', /nothing to sort/, {}, 'a.sh'],
  ['and its annotation', '«void B()\n{\n}\n[Z]\nvoid A()\n{\n}»', '[Z]\nvoid A()\n{\n}\nvoid B()\n{\n}', {}, 'a.csharp'],
  ['a long string stays whole', 'z = """\nb\na\n"""\ny = 1\n', 'y = 1\nz = """\nb\na\n"""\n', {}, 'a.toml'],
  ['backslashes stay with the place', 'RUN add \\\n«  b \\\n  a»\n', 'RUN add \\\n  a \\\n  b\n', {}, 'a.dockerfile'],
  ['an enum without values', 'enum E\n{\n«  B,\n  A»\n}', /numbered by its place/, {}, 'a.csharp'],
  ['a program needs a selection', 'b\na\n', /Select the lines/, {}, 'a.rb'],
  ['a list in a program does not', 'x = [\n  ‸2,\n  1\n]\ny\n', 'x = [\n  1,\n  2\n]\ny\n', {}, 'a.rb'],
  ['nor one on a line', 'x = [‸2, 1]\ny\n', 'x = [1, 2]\ny\n', {}, 'a.rb'],
  ['a variable follows one that it uses', '«C=1\nB=$C\nA=2»', 'A=2\nC=1\nB=$C', {}, 'a.sh'],
  ['sections are sorted each by itself', '[z]\nb=1\na=2\n[y]\nd=1\nc=2\n', '[z]\na=2\nb=1\n[y]\nc=2\nd=1\n', {}, 'a.ini'],
  ['a negation stays behind what it negates', 'b\na\n!d\n!c\n', 'a\nb\n!c\n!d\n', {}, '.gitignore'],
]);

// prettier-ignore
cases('actions on records', [
  ['descending', '9\n10\n1\n', '10\n9\n1\n', { order: 'descending' }],
  ['descending rows keep their header, and all but their repeats', 'k,v\na,1\nb,1\nb,2\nb,1\n', 'k,v\nb,1\nb,2\na,1\n', { order: 'descending', unique: true }, 'a.csv'],
  ['reverse keeps the header', 'k,v\nb,1\nc,2\na,3\n', 'k,v\na,3\nc,2\nb,1\n', { order: 'reverse' }, 'a.csv'],
  ['duplicates go, and the order stays', 'b\na\nb\nc\n', 'b\na\nc\n', { order: 'keep', unique: true }],
  ['a column is the key of whole lines', 'a «20» x\nb «3» y\n', 'b 3 y\na 20 x\n', { byColumn: true }],
  ['a saved key does not decide what a duplicate is', 'b 1\na 2\nb 0\na 2\n', 'a 2\nb 1\nb 0\n', { unique: true, keys: ['1'], saved: ['keys'] }],
  ['descending lines of several numbers', '1 2\n3 4\n', '3 4\n1 2\n', { order: 'descending' }],
  ['descending log entries', '2025-05-01T08:00:01Z b\n  at x\n2025-05-01T08:00:03Z a\n', '2025-05-01T08:00:03Z a\n2025-05-01T08:00:01Z b\n  at x\n', { order: 'descending' }],
  ['a pattern finds its key in an item with children', 'a=2\n  x\nb=1\n', 'b=1\na=2\n  x\n', { keys: ['/=(.)/'] }],
  ['the last of equal keys', 'k,v\nb,1\na,2\nb,3\n', 'k,v\na,2\nb,3\n', { unique: true, keys: ['k'], keep: 'last' }, 'a.csv'],
  ['a column of carets', 'a ‸z\nb ‸y\n', 'b y\na z\n', { byColumn: true }],
  ['a saved column that is not there', 'b\na\n', 'a\nb\n', { keys: ['price'], saved: ['keys'] }],
]);

cases('lists on one line', [
  ['one amount is no list', '«35,000»', /nothing to sort/],
  ['uneven gaps are kept', '« c,b ,  a »', ' a,b ,  c '],
  ['words', '«pear fig  apple»', 'apple fig  pear'],
  ['quoted commas', `«"b, a", 'it\\'s', "a"»`, `"a", "b, a", 'it\\'s'`],
  ['apostrophes', "«it's, don't, a»", "a, don't, it's"],
  ['nested brackets and type arguments', '«g(b, a), Map<k, v>, [2, 1]»', '[2, 1], g(b, a), Map<k, v>'],
  ['a union type', 'type T = «"b" | "a"»;', 'type T = "a" | "b";'],
  ['decimal commas between semicolons', '«10,5; 9,25»', '9,25; 10,5'],
  ['thousands separators', '«1,200.5, 300, 45»', '45, 300, 1,200.5'],
  ['three-digit numbers without blanks', '«300,100,200»', '100,200,300'],
  ['a trailing comma', '«b, a,»', 'a, b,'],
  ['the one list in a whole line of code', '«const a = [3, 10, 2]; // z, y\n»', 'const a = [2, 3, 10]; // z, y\n'],
  ['a line with two lists is left alone', '«f(b, a) + g(d, c)»', /nothing to sort/],
  ['unique takes the separator along', '«b, a, b»', 'a, b', { unique: true }],
]);

cases('several cursors', [
  ['fragments trade places', '«New York»: 1\n«Boston»: 2', 'Boston: 1\nNew York: 2'],
  ['so do several numbers each', '«3 1»\n«2 0»', '2 0\n3 1'],
  ['numbers trade places as numbers', 'a(«10») b(«9»)', 'a(9) b(10)'],
  ['lists sort separately', 'f(«3, 1»)\ng(«b, a»)', 'f(1, 3)\ng(a, b)'],
]);

const TABLE = 'name,town\nzoe,Ava\nbob,Col\namy,Bex\n';

cases('tables', [
  ['the header stays on top', TABLE, 'name,town\namy,Bex\nbob,Col\nzoe,Ava\n', {}, 'a.csv'],
  [
    'a row selected first is not taken for the header',
    TABLE.replace('zoe', '«zoe').replace('amy', '»amy'),
    'name,town\nbob,Col\nzoe,Ava\namy,Bex\n',
    {},
    'a.csv',
  ],
  [
    'selected rows know the columns above them',
    `${TABLE.replace('bob', '«bob')}»`,
    'name,town\nzoe,Ava\namy,Bex\nbob,Col\n',
    { keys: ['town'] },
  ],
  ["a row's cells are not shuffled", TABLE.replace('zoe,Ava', '«zoe,Ava»'), /nothing to sort/, {}, 'a.csv'],
  ['rows under cursors trade places', 'k,v\n«z,a»\nm,m\n«c,b»\n', 'k,v\nc,b\nm,m\nz,a\n', {}, 'a.csv'],
  ['blank lines stay where they are', 'n,é\n2,a\n\n1,b\n', 'n,é\n1,b\n\n2,a\n', {}, 'a.csv'],
]);

test("a fault is reported at the document's line", async () => {
  const sorting = sort('{"a":1}\n«{"a":2}\n{"a":\n»', { keys: ['a'] }, 'a.jsonl');
  await expect(sorting).rejects.toMatchObject({ failure: { place: { input: 'a.jsonl', line: 3 } } });
});

test('whatever the text and the selections, no character is lost or added', async () => {
  const piece = fc.constantFrom(...'ab19é😀,;|"\'()[]<>#- \t\n\n\n', ', ', ',\n', '//', '¦');
  const characters = (text) => [...text.replace(/[«»]/g, '')].sort().join('');
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 40, size: 'max' }), async (pieces) => {
    let marks = 0;
    const opened = pieces.join('').replace(/¦/g, () => (marks++ % 2 === 0 ? '«' : '»'));
    const marked = marks % 2 === 0 ? opened : `${opened}»`;
    const sorted = await sort(marked).catch((error) => {
      expect(['bad-input', 'ambiguous']).toContain(error.code);
      return marked;
    });
    expect(characters(typeof sorted === 'string' ? sorted : marked)).toBe(characters(marked));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
