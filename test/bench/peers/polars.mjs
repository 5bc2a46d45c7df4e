// node polars.mjs JSON: reads a file, sorts it and writes it. The JSON is a job from workloads.mjs.
import pl from 'nodejs-polars';

const {
  input,
  output,
  columns,
  by,
  descending = false,
  header = false,
  quoted,
  unique,
  count,
  top,
  decimals,
  json,
  lazy,
} = JSON.parse(process.argv[2]);
const schema = Object.fromEntries(Object.entries(columns ?? {}).map(([name, type]) => [name, pl[type]]));
const sep = header ? ',' : '\x01';
const reading = { hasHeader: header, schema, sep, ...(!quoted && { quoteChar: '\x02' }) };
const writing = { includeHeader: header, ...(decimals && { floatPrecision: decimals }) };
const between = count ? '\t' : sep;

function sorted(frame) {
  const reduced = count ? frame.groupBy(by).agg(pl.len()) : unique ? frame.unique() : frame;
  return top ? reduced.sort(by, descending).head(top) : reduced.sort(by, descending);
}

if (json) sorted(pl.scanJson(input)).collectSync().writeJSON(output, { format: 'lines' });
else if (lazy)
  await sorted(pl.scanCSV(input, reading))
    .sinkCSV(output, { ...writing, separator: between, maintainOrder: true })
    .collect();
else sorted(pl.readCSV(input, reading)).writeCSV(output, { ...writing, separator: between });
