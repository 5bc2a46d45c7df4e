// Seeded inputs for the benchmark. Keys in tables are distinct, so that peers whose sort is not stable agree.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Mulberry32: 32 random bits a call. */
function randomBits(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return (bits ^ (bits >>> 14)) >>> 0;
  };
}

const bits = { next: randomBits(0) };
const below = (limit) => bits.next() % limit;
const pick = (items) => items[below(items.length)];
/** Favours the first items, as words and hosts are favoured in real data. */
const popular = (items) => items[Math.floor(items.length ** (bits.next() / 2 ** 32)) - 1];
const letters = (count, alphabet = 'abcdefghijklmnopqrstuvwxyz') =>
  Array.from({ length: count }, () => pick(alphabet)).join('');
/** A different number below 100 million for each index, in no order. */
const scattered = (index) => (((index * 48_271) % 100_000_007) * 69_621) % 100_000_007;
const price = (index) => (scattered(index) / 100).toFixed(2);
const stamp = (index) => new Date(1_700_000_000_000 + scattered(index) * 300).toISOString();

const WORDS = Array.from({ length: 50_000 }, () => letters(3 + below(8)));
const HOSTS = WORDS.slice(0, 2000).map((word) => `https://www.${word}.${pick(['com', 'org', 'net'])}`);
const CITIES = WORDS.slice(0, 300).map((word) => word[0].toUpperCase() + word.slice(1));
const FILLERS = Array.from({ length: 1000 }, () => letters(89));
const PRINTABLE = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

const int32 = () => bits.next() | 0;
export const line100 = () => letters(10, PRINTABLE) + pick(FILLERS);
const ascending = (i) => i * 200 + below(200) - 1e9;
const orderedLine = (i) => String(i).padStart(10, '0') + pick(FILLERS);

/** `rows` lines from `line(index)`. */
export const DATA = {
  'int32.txt': { rows: 20e6, line: int32 },
  'lines100.txt': { rows: 3e6, line: line100 },
  'urls.txt': { rows: 4e6, line: () => `${popular(HOSTS)}/${popular(WORDS)}/${pick(WORDS)}?id=${below(1e6)}` },
  'orders.csv': {
    rows: 4e6,
    header: 'id,customer,price,city,day',
    line: (i) =>
      `${i},${pick(WORDS)} ${pick(WORDS)},${price(i)},${pick(CITIES)},2024-0${1 + below(9)}-${10 + below(19)}`,
  },
  'lines100-2g.txt': { rows: 20e6, line: line100 },
  'ids.txt': { rows: 10e6, line: () => `${1e8 + below(9e8)}${1e8 + below(9e8)}` },
  'lines100-200m.txt': { rows: 2e6, line: line100 },
  'int64.txt': { rows: 10e6, line: () => (BigInt(int32()) << 32n) + BigInt(bits.next()) },
  'uint64.txt': { rows: 10e6, line: () => (BigInt(bits.next()) << 32n) + BigInt(bits.next()) },
  'postal-codes.txt': { rows: 15e6, line: () => String(below(1e5)).padStart(5, '0') },
  'days.txt': { rows: 10e6, line: () => new Date(9e11 + 864e5 * below(9000)).toISOString().slice(0, 10) },
  'decimals.txt': { rows: 10e6, line: (i) => (below(2) && i ? '-' : '') + price(i) },
  'doubles.txt': { rows: 10e6, line: () => (below(2) ? -1 : 1) * (1 + (bits.next() + 0.5) / 4_294_967) },
  'int32-missing.txt': { rows: 20e6, line: () => (below(100) ? int32() : 'N/A') },
  'reference.txt': { rows: 2e6, line: () => Array.from({ length: 15 }, () => below(200)).join(' ') },
  'words.txt': { rows: 15e6, line: () => popular(WORDS) },
  'int32-sorted.txt': { rows: 10e6, line: ascending },
  'int32-reversed.txt': { rows: 10e6, line: (i) => -ascending(i) },
  'int32-equal.txt': { rows: 10e6, line: () => 1234567890 },
  'lines-sorted.txt': { rows: 2e6, line: orderedLine },
  'lines-reversed.txt': { rows: 2e6, line: (i) => orderedLine(2e6 - i) },
  'lines-equal.txt': { rows: 2e6, line: () => `0000000000${FILLERS[0]}` },
  'app.log': {
    rows: 2e6,
    line: (i) => `${stamp(i)} ${pick(['INFO', 'WARN'])} ${popular(WORDS)} request ${below(1e9)} took ${below(900)} ms`,
  },
  'late.log': {
    rows: 4e6,
    line: (i) => {
      const late = below(20) ? 0 : 1000 * below(250) + 1 + (i % 999);
      return `${new Date(1_700_000_000_000 + 1000 * i - late).toISOString()} INFO ${popular(WORDS)} took ${below(900)} ms`;
    },
  },
  'long-lines.txt': { rows: 1e5, line: () => Array.from({ length: 100 + below(300) }, () => popular(WORDS)).join(' ') },
  'quoted.csv': {
    rows: 3e6,
    header: 'id,customer,price,city,seen',
    line: (i) => `${i},"${pick(WORDS)}, ${pick(WORDS)}",${price(i)},${pick(CITIES)},${stamp(i)}`,
  },
  'events.jsonl': {
    rows: 2e6,
    line: (i) =>
      JSON.stringify({ id: i, user: pick(WORDS), score: scattered(i), city: pick(CITIES), active: below(2) > 0 }),
  },
  'paragraphs.txt': { rows: 1e6, line: () => `${pick(WORDS)} ${pick(WORDS)}\n${pick(FILLERS)}\n` },
  'mixed-case.txt': { rows: 4e6, line: (i) => `${pick(i % 2 ? WORDS : CITIES)}-${scattered(i)}` },
  'files.txt': { rows: 3e6, line: (i) => `${pick(WORDS.slice(0, 20))}${scattered(i)}` },
  'sizes.txt': { rows: 4e6, line: () => `${1 + below(999)}.${below(10)}${pick('KMGT')}` },
  'versions.txt': { rows: 3e6, line: () => `${below(30)}.${below(100)}.${below(1000)}` },
  'addresses.txt': { rows: 4e6, line: () => `${below(256)}.${below(256)}.${below(256)}.${below(256)}` },
  'names.txt': { rows: 1e6, line: () => `${pick('aäeéoöAÉ')}${pick(WORDS)} ${pick(CITIES)}` },
};

for (const [name, rows] of Object.entries({
  'int32.txt': 182e6,
  'orders.csv': 40e6,
  'events.jsonl': 25e6,
  'late.log': 40e6,
}))
  DATA[name.replace('.', '-2g.')] = { ...DATA[name], rows };
DATA['urls-1m.txt'] = { ...DATA['urls.txt'], rows: 1e6 };

export function writeLines(file, { rows, header, line }) {
  bits.next = randomBits(rows);
  const fd = fs.openSync(file, 'w');
  if (header) fs.writeSync(fd, `${header}\n`);
  for (let from = 0; from < rows; from += 10_000) {
    fs.writeSync(fd, Array.from({ length: Math.min(10_000, rows - from) }, (_, i) => `${line(from + i)}\n`).join(''));
  }
  fs.closeSync(fd);
}

/** Inputs made from another one. */
const linesOf = (name, dir) => fs.readFileSync(ensureData(name, dir), 'utf8').trimEnd().split('\n');

const DERIVED = {
  // Laid out as DuckDB writes an array.
  'events.json': (file, dir) => fs.writeFileSync(file, `[\n\t${linesOf('events.jsonl', dir).join(',\n\t')}\n]\n`),
  'orders.md': (file, dir) => {
    const [header, ...rows] = linesOf('orders.csv', dir).map((row) => `| ${row.replaceAll(',', ' | ')} |\n`);
    fs.writeFileSync(file, header + header.replace(/\w+/g, '---') + rows.join(''));
  },
  'small-files': (folder) => {
    fs.mkdirSync(folder);
    for (let i = 0; i < 5000; i++)
      writeLines(path.join(folder, `${i}.csv`), {
        rows: (100 + i / 50) | 0,
        line: () => letters(10, PRINTABLE) + i + pick(FILLERS),
      });
  },
};

/** The program that makes an input with this ending from the plain one, at its default level. */
export const COMPRESSORS = { '.gz': 'gzip', '.zst': 'zstd', '.bz2': 'bzip2', '.xz': 'xz' };

function compress(program, plain, file) {
  const fd = fs.openSync(file, 'w');
  execFileSync(program, ['-c', plain], { stdio: ['ignore', fd, 'inherit'] });
  fs.closeSync(fd);
}

/** The path of an input, which is written on first use. */
export function ensureData(name, dir) {
  const file = path.join(dir, name);
  if (fs.existsSync(file)) return file;
  const staged = `${file}.partial`;
  fs.rmSync(staged, { recursive: true, force: true });
  const { name: plain, ext } = path.parse(name);
  if (ext in COMPRESSORS) compress(COMPRESSORS[ext], ensureData(plain, dir), staged);
  else if (name in DERIVED) DERIVED[name](staged, dir);
  else writeLines(staged, DATA[name]);
  fs.renameSync(staged, file);
  return file;
}
