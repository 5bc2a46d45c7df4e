import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { FORMAT_NAMES } from '../../src/engine/base/format-names';
import { failureOf, readAll, readAs, text } from '../unit/input/read-all';

const madeOf = (pieces: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });

/** Every size for a short text, and for a longer one every small size and a spread of the rest. */
function splitSizes(content: string): number[] {
  const sizes = [];
  for (let size = 1; size <= Buffer.byteLength(content) + 1; size += 1 + (size >> 5)) sizes.push(size);
  return sizes;
}

const POSITIONS = [1, 2, 3, 4].map((position) => ({ name: `${position}`, position }));
const firstCells = (row: string[]) => POSITIONS.map((_, i) => row[i] ?? '');

const table = fc
  .tuple(fc.constantFrom(',', ';', '\t', '|', '<>', '¦'), fc.constantFrom('\n', '\r\n', '\r'), fc.boolean())
  // The search for a file's line end knows quoted cells by the usual delimiters.
  .filter(([delimiter, eol]) => eol !== '\r' || ',;\t|'.includes(delimiter))
  .chain(([delimiter, eol, ended]) => {
    const quoted = madeOf(['a', 'é', '""', delimiter, '\n', eol, ' '], 5).map((inner) => `"${inner}"`);
    const bare = madeOf(['a', '1', 'é', ' b', 'c"'], 3);
    const padding = fc.constantFrom('', '', ' ');
    const cell = fc.tuple(padding, fc.oneof(quoted, bare), padding).map((parts) => parts.join(''));
    const row = fc.array(cell, { minLength: 1, maxLength: 4 }).map((cells) => cells.join(delimiter));
    // The first row shows the line end, whatever the quoted cells hold.
    return fc.array(row, { maxLength: 6 }).map((rows) => {
      const content = ['first', ...rows].join(eol) + (ended ? eol : '');
      return { delimiter, eol, rows: ['first', ...rows].filter((line) => !/^ *$/.test(line)), content };
    });
  });

const JSON_PIECES = [...'{}[]",:.-+eE019 \t\\u/na', '"a"', '"a":', 'true', 'false', 'null', '\\u00e9', '\x01', 'é'];
const name = fc.constantFrom('"a"', '"b"', '"\\u0061"', '"0"', '"ab"', '""', '"a\\\\"');
const string = madeOf(['x', 'é', '😀', '\\n', '\\"', '\\\\', '\\/', '\\u20ac', '\\ud83d', '\\ude00', '\\u0041'], 5);
const { json } = fc.letrec<{ json: string }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom('0', '-12', '3.5', 'true', 'false', 'null'),
    string.map((inner) => `"${inner}"`),
    fc.array(tie('json'), { maxLength: 3 }).map((items) => `[${items.join(', ')}]`),
    {
      weight: 3,
      arbitrary: fc
        .array(fc.tuple(name, tie('json')), { maxLength: 4 })
        .map((members) => `{${members.map((member) => member.join(' : ')).join(',')} }`),
    },
  ),
}));
const damagedJson = fc
  .tuple(json, fc.nat(), fc.nat(2), madeOf(JSON_PIECES, 2))
  .map(([line, at, cut, extra]) => [...line].toSpliced(at % line.length, cut, extra).join(''));
const PATHS = [[], ['a'], ['0'], ['a\\'], ['a', 'b'], ['b', '1'], ['a', '0', 'a']];

function valueAt(value: unknown, path: string[]): unknown {
  for (const step of path) value = typeof value === 'object' ? (value as Record<string, unknown>)?.[step] : undefined;
  return value;
}

function isJson(line: string): boolean {
  try {
    JSON.parse(line);
    return true;
  } catch {
    return false;
  }
}

const STAMPS = ['2025-05-01T08:00:03Z', 'May  1 08:00:03', '2025/05/01 08:00:03,250'];
const LOOSE_PIECES = [...STAMPS, ...'\n\n\n\r \t",;1a{}', '\r\n', '""', 'x'.repeat(260), '1,5', '{"a":1}', 'sep=;'];

export const properties = {
  'CSV rows and cells are those of csv-parse, at every split size': fc.asyncProperty(
    table,
    async ({ delimiter, eol, rows, content }) => {
      const options = { delimiter, record_delimiter: eol, relax_column_count: true, relax_quotes: true };
      const cells = parse(content, { ...options, trim: true, skip_empty_lines: true });
      for (const size of splitSizes(content)) {
        const found = await readAs(content, { format: 'csv', delimiter }, size, POSITIONS);
        assert.deepEqual(found.records, rows);
        assert.deepEqual(found.values, cells.map(firstCells));
      }
    },
  ),

  'quotes after a backslash are those of csv-parse, at every split size': fc.asyncProperty(
    fc.array(fc.array(madeOf(['a', ',', '\\"', '\\\\', '\n'], 4), { minLength: 1, maxLength: 4 }), { maxLength: 5 }),
    async (rows) => {
      const content = rows.map((cells) => `${cells.map((cell) => `"${cell}"`).join()}\n`).join('');
      const cells = parse(content, { escape: '\\', relax_column_count: true });
      for (const size of splitSizes(content)) {
        const found = await readAs(content, { format: 'csv', quote: 'backslash' }, size, POSITIONS);
        assert.deepEqual(found.values, cells.map(firstCells));
      }
    },
  ),

  'a comment is a part of the row below it, at every split size': fc.asyncProperty(
    fc.array(fc.tuple(madeOf(['# a\n', '#,"\n', '# b\n\n'], 2), fc.constantFrom('1,x', '2,#', '3,"\n# c\n"')), {
      maxLength: 5,
    }),
    madeOf(['# end\n'], 2),
    async (rows, below) => {
      const records = ['0,first', ...rows.map((row) => row.join(''))];
      const content = `${records.join('\n')}\n${below}`;
      for (const size of splitSizes(content)) {
        const found = await readAs(content, { format: 'csv', comment: '#' }, size, POSITIONS.slice(0, 1));
        assert.deepEqual(found.records, records);
        assert.deepEqual(found.values.flat(), ['0', ...rows.map(([, row]) => row[0])]);
        assert.equal(Buffer.from(found.set.trailer).toString(), below);
        assert.equal(found.lineEnds, records.join('\n').split('\n').length);
      }
    },
  ),

  "a Markdown row's cells are those that were written, at every split size": fc.asyncProperty(
    fc.array(fc.tuple(madeOf(['a', 'é', '|', '"'], 3), madeOf(['b', '|'], 3)), { minLength: 1, maxLength: 5 }),
    fc.constantFrom('', '\nText | below.\n'),
    async (rows, below) => {
      const content =
        rows.map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`).join('') + below;
      for (const size of splitSizes(content)) {
        const found = await readAs(content, { format: 'markdown' }, size, POSITIONS);
        assert.deepEqual(found.values, rows.map(firstCells));
        assert.equal(Buffer.from(found.set.trailer).toString(), below);
      }
    },
  ),

  'whether a long line of numbers is text does not depend on the split size': fc.asyncProperty(
    madeOf(['7 ', '7 ', '7 ', 'x '], 6),
    fc.integer({ min: 2040, max: 2050 }),
    async (middle, numbers) => {
      const content = `${'1 '.repeat(numbers)}${middle}${'1 '.repeat(3000)}`;
      const isText = /x (?:7 )?x/.test(middle);
      for (const size of [1, 4096, 4099, 4102, 2 ** 20]) {
        const failure = await failureOf(readAs(content, { format: 'numbers', tentative: {} }, size));
        assert.equal(failure !== undefined, isText);
      }
    },
  ),

  'JSON values are those of JSON.parse, at every split size': fc.asyncProperty(
    fc.array(json, { maxLength: 3 }),
    async (lines) => {
      const content = lines.join('\r\n \n');
      const fields = PATHS.map((path) => ({ name: path.join('.'), path }));
      for (const size of splitSizes(content)) {
        const { records, values } = await readAs(content, { format: 'jsonl' }, size, fields);
        assert.deepEqual(records, lines);
        lines.forEach((line, row) =>
          PATHS.forEach((path, column) => {
            const expected = valueAt(JSON.parse(line), path) ?? '';
            if (typeof expected === 'string') assert.equal(values[row][column], expected.toWellFormed());
            else assert.deepEqual(JSON.parse(values[row][column]), expected);
          }),
        );
      }
    },
  ),

  'a JSON line is refused exactly when JSON.parse refuses it': fc.asyncProperty(
    fc.oneof(damagedJson, madeOf(JSON_PIECES, 6)).filter((line) => line.trim() !== ''),
    fc.constantFrom(...PATHS),
    async (line, path) => {
      const failure = await failureOf(readAs(line, { format: 'jsonl' }, 1000, [{ name: 'path', path }]));
      assert.equal(failure?.code, isJson(line) ? undefined : 'bad-input');
    },
  ),

  'any text gives the same records, or is refused, at every split size': fc.asyncProperty(
    fc.constantFrom(...FORMAT_NAMES),
    madeOf(LOOSE_PIECES, 14),
    async (format, content) => {
      const outcome = async (size: number) => {
        const reading = readAs(content, { format, delimiter: ',' }, size, POSITIONS);
        if (await failureOf(reading)) return 'refused';
        const { records, values, lineEnds } = await reading;
        return { records, values, lineEnds };
      };
      const whole = await outcome(2 ** 20);
      // Among lines that end with CR, only a table has a place for an LF: in a quoted cell, which its splits keep whole.
      const { eol } = (await readAll([text(content)], { format: 'words' }).catch(() => undefined))?.reading ?? {};
      fc.pre(format === 'csv' || eol !== '\r' || !content.includes('\n'));
      for (const size of splitSizes(content.slice(0, 100))) assert.deepEqual(await outcome(size), whole);
    },
  ),

  'whatever is guessed, no text is lost': fc.asyncProperty(
    fc.constantFrom('a.txt', 'a.csv', 'a.tsv', 'a.log'),
    madeOf(LOOSE_PIECES, 30),
    async (fileName, content) => {
      const reading = readAll([text(content, fileName)]);
      if (await failureOf(reading)) return;
      const { preamble, records, set } = await reading;
      const trailer = Buffer.from(set.trailer).toString();
      assert.equal((preamble + records.join('') + trailer).replace(/\s/g, ''), content.replace(/\s/g, ''));
    },
  ),
};
