// What the benchmark runs. Each row gives our flags and, for each peer that can write the same bytes, its job.

const VARCHAR = { line: 'VARCHAR' };
const POLARS_TYPES = {
  VARCHAR: 'Utf8',
  INTEGER: 'Int32',
  BIGINT: 'Int64',
  UBIGINT: 'UInt64',
  DOUBLE: 'Float64',
  DATE: 'Date',
  'DECIMAL(12,2)': 'Float64',
};

/** The same typed columns and order for DuckDB and Polars. */
function table(columns, by, extra = {}) {
  const polarsColumns = Object.fromEntries(Object.entries(columns).map(([name, type]) => [name, POLARS_TYPES[type]]));
  const order = by.map((name, i) => `${name}${extra.descending?.[i] ? ' DESC' : ''}`).join(', ');
  return { duckdb: { columns, order, ...extra }, polars: { columns: polarsColumns, by, ...extra } };
}

const text = { gnu: [], ...table(VARCHAR, ['line']) };
const int32 = { gnu: ['-n'], ...table({ line: 'INTEGER' }, ['line']) };
const byExpression = (order) => ({ duckdb: { columns: VARCHAR, order } });
const money = 'DECIMAL(12,2)';
const order = { id: 'INTEGER', customer: 'VARCHAR', price: money, city: 'VARCHAR' };
const quoted = (by, extra) =>
  table({ ...order, seen: 'VARCHAR' }, by, { header: true, quoted: true, decimals: 2, ...extra });
const byPrice = {
  flags: ['--key', 'price'],
  header: true,
  ...table({ ...order, day: 'DATE' }, ['price'], { header: true, decimals: 2 }),
};
const byScore = {
  flags: ['--key', 'score'],
  ...byExpression("(line->>'score')::INTEGER"),
  polars: { json: true, by: ['score'] },
};

const main = [
  { name: '20M 32-bit integers', data: 'int32.txt', ...int32 },
  { name: '3M 100-byte lines', data: 'lines100.txt', ...text },
  { name: '4M URLs', data: 'urls.txt', ...text },
  { name: '4M CSV rows by a decimal', data: 'orders.csv', gnu: ['-t,', '-k3,3n'], ...byPrice },
];
const ids = { name: '10M 18-digit ids', data: 'ids.txt', gnu: [], ...table({ line: 'BIGINT' }, ['line']) };

export const GROUPS = {
  main,
  // Peers write one sorted file in the rows with parts, which is less work.
  parts: [...main, ids].map((row) => ({ ...row, name: `${row.name}, in 4 parts`, parts: [] })),
  // GNU sort is far behind the other peers on numbers, and would take minutes at this size.
  gigabytes: [
    { name: '2 GB of integers', data: 'int32-2g.txt', ...int32, gnu: undefined },
    { name: '2 GB of lines', data: 'lines100-2g.txt', ...text },
    { name: '2 GB of CSV', data: 'orders-2g.csv', ...byPrice },
    { name: '2 GB of JSON lines', data: 'events-2g.jsonl', ...byScore },
    { name: '2 GB of a nearly sorted log', data: 'late-2g.log', ...text },
  ],
  large: [
    { name: '2 GB of lines in 128 MiB', data: 'lines100-2g.txt', memory: 128, gnu: [], duckdb: text.duckdb },
    { name: '200 MB of lines in 128 MiB', data: 'lines100-200m.txt', memory: 128, gnu: [], duckdb: text.duckdb },
    { name: '2 GB of lines in 128 MiB, one thread', data: 'lines100-2g.txt', memory: 128, threads: 1 },
  ],
  data: [
    { name: '10M 64-bit integers', data: 'int64.txt', gnu: ['-n'], ...table({ line: 'BIGINT' }, ['line']) },
    { name: '10M unsigned 64-bit integers', data: 'uint64.txt', gnu: ['-n'], ...table({ line: 'UBIGINT' }, ['line']) },
    { name: '15M postal codes', data: 'postal-codes.txt', ...text },
    { name: '10M decimals', data: 'decimals.txt', gnu: ['-n'], ...table({ line: money }, ['line'], { decimals: 2 }) },
    { name: '10M doubles as printed', data: 'doubles.txt', gnu: ['-n'], ...table({ line: 'DOUBLE' }, ['line']) },
    { name: '20M integers, 1% of them N/A', data: 'int32-missing.txt' },
    {
      name: '30M numbers below 200, 15 a line',
      data: 'reference.txt',
      duckdb: { columns: VARCHAR, select: "unnest(string_split(line, ' '))::INTEGER AS n", order: 'n' },
    },
    { name: '15M short words', data: 'words.txt', ...text },
    {
      name: '15M short words, unique',
      data: 'words.txt',
      flags: ['--unique'],
      gnu: ['-u'],
      ...table(VARCHAR, ['line'], { unique: true }),
    },
    {
      name: '20M integers, unique',
      data: 'int32.txt',
      flags: ['--unique'],
      gnu: ['-nu'],
      ...table({ line: 'INTEGER' }, ['line'], { unique: true }),
    },
    {
      name: '2M log entries, unique',
      data: 'app.log',
      flags: ['--unique'],
      gnu: ['-u'],
      ...table(VARCHAR, ['line'], { unique: true }),
    },
    { name: '2M log entries', data: 'app.log', ...text },
    { name: '100,000 lines of 2 KB', data: 'long-lines.txt', ...text },
    { name: '3M quoted CSV rows by a date', data: 'quoted.csv', flags: ['--key', 'seen'], ...quoted(['seen']) },
    {
      name: '3M quoted CSV rows by two columns',
      data: 'quoted.csv',
      flags: ['--key', 'city', '--key', 'price:desc'],
      ...quoted(['city', 'price'], { descending: [false, true] }),
    },
    { name: '2M JSON lines', data: 'events.jsonl', ...byScore },
    {
      name: '2M elements of a JSON array',
      data: 'events.json',
      flags: ['--key', 'score'],
      duckdb: { array: true, order: 'score' },
    },
    {
      name: '4M Markdown rows by a decimal',
      data: 'orders.md',
      flags: ['--key', 'price'],
      // The header and the rule have no price, and get to the top by their first letters.
      ...byExpression(`coalesce(TRY_CAST(split_part(line, '|', 4) AS ${money}), -ascii(line[3]))`),
    },
    { name: '1M paragraphs', data: 'paragraphs.txt', flags: ['--format', 'paragraphs'] },
  ],
  reduce: [
    {
      name: '15M short words, counted',
      data: 'words.txt',
      flags: ['--count'],
      gnu: [],
      after: ` | uniq -c | awk '{ print $2 "\\t" $1 }'`,
      ...table(VARCHAR, ['line'], { count: true }),
    },
    ...[
      ['20M integers', 'int32.txt', ['-n'], { line: 'INTEGER' }],
      ['4M URLs', 'urls.txt', [], VARCHAR],
    ].map(([name, data, gnu, columns]) => ({
      name: `${name}, top 100`,
      data,
      flags: ['--top', '100'],
      gnu,
      after: ' | head -n 100',
      ...table(columns, ['line'], { top: 100 }),
    })),
  ],
  keys: [
    {
      name: '4M nocase keys',
      data: 'mixed-case.txt',
      flags: ['--key', '0:nocase'],
      gnu: ['-fs'],
      ...byExpression('lower(line)'),
    },
    { name: '10M date keys', data: 'days.txt', gnu: [], ...table({ line: 'DATE' }, ['line']) },
    { name: '3M natural keys', data: 'files.txt', flags: ['--key', '0:natural'], gnu: ['-Vs'] },
    { name: '4M size keys', data: 'sizes.txt', flags: ['--key', '0:size'], gnu: ['-hs'] },
    {
      name: '3M version keys',
      data: 'versions.txt',
      flags: ['--key', '0:version'],
      gnu: ['-V'],
      ...byExpression("string_split(line, '.')::INTEGER[]"),
    },
    {
      name: '4M ip keys',
      data: 'addresses.txt',
      flags: ['--key', '0:ip'],
      gnu: ['-t.', '-k1,1n', '-k2,2n', '-k3,3n', '-k4,4n'],
      ...byExpression("string_split(line, '.')::UTINYINT[]"),
    },
    {
      name: '4M length keys',
      data: 'urls.txt',
      flags: ['--key', '0:length', '--key', '0:text'],
      ...byExpression('length(line), line'),
    },
    {
      name: '1M locale keys',
      data: 'names.txt',
      flags: ['--key', '0:locale', '--locale', 'de'],
      ...byExpression('line COLLATE de, line'),
    },
    { name: '1M of those as text', data: 'names.txt', ...text },
  ],
  order: [
    ...['sorted', 'reversed', 'equal'].flatMap((shape) => [
      { name: `10M integers, ${shape}`, data: `int32-${shape}.txt`, ...int32 },
      { name: `2M lines, ${shape}`, data: `lines-${shape}.txt`, ...text },
    ]),
    { name: '4M log entries, nearly sorted', data: 'late.log', ...text },
  ],
  shapes: [
    { name: 'URLs to standard output', data: 'urls.txt', stdout: true, ...text },
    { name: 'URLs in 1,000 parts', data: 'urls.txt', parts: ['--partitions', '1000'], ...text },
    {
      name: 'Integers in 4 parts by range',
      data: 'int32.txt',
      parts: ['--boundaries=-1000000000,0,1000000000'],
      ...int32,
    },
    { name: 'URLs in 4 parts by hash', data: 'urls.txt', parts: ['--partitioner', 'hash'] },
    {
      name: 'URLs in 4 parts by script',
      data: 'urls.txt',
      parts: ['--script', `${import.meta.dirname}/partitioner.mjs`],
    },
    { name: 'URLs from gzip', data: 'urls.txt.gz', ...text },
    { name: 'URLs from zstd', data: 'urls.txt.zst', ...text },
    // DuckDB and Polars read neither of these.
    { name: '1M URLs from bzip2', data: 'urls-1m.txt.bz2', gnu: [] },
    { name: '1M URLs from xz', data: 'urls-1m.txt.xz', gnu: [] },
    { name: '5,000 small files', data: 'small-files', flags: ['--format', 'lines'], ...text },
  ],
};
