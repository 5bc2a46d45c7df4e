// Turns a workload into command lines. A peer with several settings appears once for each, and its best one counts.
import fs from 'node:fs';
import path from 'node:path';
import { COMPRESSORS } from './data.mjs';

const here = import.meta.dirname;
const cli = path.join(here, '../../dist/cli.js');
const sqlText = (text) => `'${text.replaceAll("'", "''")}'`;

function ours({ flags = [], memory, threads = 2, parts, stdout }, input, output) {
  const destination = parts ? ['--parts', output, ...parts] : stdout ? [] : ['--output', output];
  const limits = ['--threads', String(threads), ...(memory ? ['--memory', `${memory}m`] : [])];
  return {
    name: 'Total Sort',
    argv: [process.execPath, cli, '--quiet', input, ...flags, ...limits, ...destination],
    stdout,
  };
}

function gnu({ gnu: flags, memory, header, after = '' }, input) {
  const sort = 'LC_ALL=C sort --parallel=2 "$@"';
  const compressor = COMPRESSORS[path.extname(input)];
  let script = `${sort} "$0"`;
  if (header) script = `{ read -r header; echo "$header"; ${sort}; } < "$0"`;
  else if (compressor) script = `${compressor} -dc "$0" | ${sort}`;
  else if (fs.statSync(input).isDirectory()) script = `${sort} "$0"/*`;
  const buffers = memory ? [`${memory}M`] : ['32M', '4G'];
  return buffers.map((size) => ({
    name: 'GNU sort',
    argv: ['sh', '-c', script + after, input, '-S', size, ...flags],
    stdout: true,
  }));
}

function duckdb(workload, files, output) {
  const sql = (workload.duckdb.array ? arrayQuery : tableQuery)(workload, files, output);
  return [{ name: 'DuckDB', argv: [process.execPath, path.join(here, 'peers/duckdb.mjs'), sql] }];
}

function arrayQuery({ duckdb: { order } }, file, output) {
  const source = `read_json(${sqlText(file)}, format = 'array')`;
  return `COPY (FROM ${source} ORDER BY ${order}) TO ${sqlText(output)} (format json, array true)`;
}

function tableQuery({ duckdb: job, memory }, files, output) {
  const { columns, order, select = '*', header = false, quoted, unique, count, top } = job;
  const dialect = `header ${header}, delim ${header ? "','" : "E'\\x01'"}, quote ${quoted ? `'"'` : "''"}`;
  const types = Object.entries(columns).map(([name, type]) => `${name}: '${type}'`);
  const source = `read_csv(${sqlText(files)}, ${dialect.replaceAll(/(header|delim|quote) /g, '$1 = ')}, auto_detect = false, columns = {${types}})`;
  const limit = memory
    ? `SET memory_limit = '${memory}MiB'; SET preserve_insertion_order = false; SET temp_directory = ${sqlText(`${output}.tmp`)}; `
    : '';
  const rows = count
    ? `line, count(*) FROM ${source} GROUP BY line`
    : `${unique ? 'DISTINCT ' : ''}${select} FROM ${source}`;
  const written = count ? dialect.replace('x01', 't') : dialect;
  return `${limit}COPY (SELECT ${rows} ORDER BY ${order}${top ? ` LIMIT ${top}` : ''}) TO ${sqlText(output)} (format csv, ${written})`;
}

function polars({ polars: job }, files, output) {
  const many = files.endsWith('*.csv');
  // Polars reads only files whose name ends in .csv.
  const input = many || job.json ? files : `${files}.csv`;
  if (input !== files && !fs.existsSync(input)) fs.linkSync(files, input);
  return (many ? [true] : job.json ? [false] : [false, true]).map((lazy) => ({
    name: 'Polars',
    argv: [process.execPath, path.join(here, 'peers/polars.mjs'), JSON.stringify({ ...job, input, output, lazy })],
  }));
}

/** Ours comes first. One that has `stdout` writes its result there, and the others to `output`. */
export function contendersOf(workload, input, output) {
  const files = fs.statSync(input).isDirectory() ? path.join(input, '*.csv') : input;
  return [
    ours(workload, input, output),
    ...(workload.polars ? polars(workload, files, output) : []),
    ...(workload.duckdb ? duckdb(workload, files, output) : []),
    ...(workload.gnu ? gnu(workload, input) : []),
  ];
}
