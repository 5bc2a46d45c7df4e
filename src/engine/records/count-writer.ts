import { type Bytes, Column, encodeUtf8 } from '../base/bytes';
import type { InputSchema } from '../base/input-schema';
import { COUNT } from './formats/counts';
import { createFormat } from './formats/create-format';
import { type FieldLocator, wholeRecord } from './formats/format';
import type { Batch } from './sort/batch';

const TABBED = '\t';

/** Without a key, all of a row is what is counted. Else it is the key, which may be the default one. */
export function countsRows({ keyless, format, keys }: InputSchema): boolean {
  return Boolean(keyless) && (format === 'csv' || keys.length > 1);
}

/** How to read what a count of this input writes: a table for a table, and else `key<TAB>count`. */
export function schemaOfCounts(input: InputSchema): InputSchema {
  const { encoding, bom, eol, header, columns } = input;
  const common = { encoding, bom, eol, counted: true, keyless: undefined, preambleLines: 0 };
  const isTable = input.format === 'csv';
  const isWhole = !isTable && input.keys.length === 1;
  const keys = input.keys.map((key, i) => ({
    ...key,
    field: { name: key.field.name, ...(!isWhole && { position: i + 1 }) },
  }));
  const names = countsRows(input)
    ? columns
    : input.keys.map(({ field }) => columns?.[(field.position ?? 0) - 1] ?? field.name);
  const head = isTable && header && names && { header, columns: [...names, COUNT.name], preambleLines: 1 };
  if (countsRows(input))
    return { ...input, ...common, header: false, columns: undefined, blankRows: undefined, ...head };
  if (isTable) return { ...common, format: 'csv', delimiter: input.delimiter, header: false, keys, ...head };
  return isWhole
    ? { ...common, format: 'lines', keys }
    : { ...common, format: 'csv', delimiter: TABBED, quote: 'none', keys };
}

/** The header of a table of counts, with its line end, or nothing. */
export function headerOfCounts({ columns, delimiter = TABBED, eol, quote }: InputSchema): Uint8Array {
  return encodeUtf8(
    columns ? columns.map((name) => (quote === 'none' ? name : asCell(name, delimiter))).join(delimiter) + eol : '',
  );
}

function asCell(text: string, delimiter: string): string {
  return /["\r\n]|^[ \t]|[ \t]$/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Spells counted records as their keys and counts. */
export class CountWriter {
  private readonly output: InputSchema;
  private readonly locators: FieldLocator[];
  private readonly values: Column[];
  private readonly delimiter: Uint8Array;
  private readonly eol: Uint8Array;
  /** For each byte, whether a value that holds it cannot stand as it is, and whether one that starts or ends with it cannot. */
  private readonly isAwkward = new Uint8Array(256);
  private readonly isAwkwardEdge = new Uint8Array(256);

  constructor(input: InputSchema) {
    const format = createFormat(input);
    const output = (this.output = schemaOfCounts(input));
    this.locators = countsRows(input) ? [wholeRecord] : input.keys.map(({ field }) => format.locator(field));
    this.values = this.locators.map(() => new Column());
    this.delimiter = encodeUtf8(output.delimiter ?? TABBED);
    this.eol = encodeUtf8(output.eol);
    if (countsRows(input)) return;
    for (const byte of encodeUtf8(`\r\n${output.delimiter ?? ''}${this.isQuoted ? '"' : ''}`)) this.isAwkward[byte] = 1;
    for (const byte of encodeUtf8(this.isQuoted ? ' \t' : '')) this.isAwkwardEdge[byte] = 1;
  }

  write({ records, counts }: Batch, order: Int32Array, out: Bytes): void {
    const { values, delimiter, eol } = this;
    this.locators.forEach((locate, i) => locate(records, values[i]));
    for (let at = 0; at < order.length; at++) {
      const id = order[at];
      for (const column of values) {
        if (!this.appendPlain(column.bytes.buffer, column.start[id], column.end[id], out))
          out.appendText(this.respell(column.text(id)));
        appendShort(delimiter, out);
      }
      const digits = String(counts![id]);
      out.reserve(digits.length);
      for (let i = 0; i < digits.length; i++) out.buffer[out.length++] = digits.charCodeAt(i);
      appendShort(eol, out);
    }
  }

  private get isQuoted(): boolean {
    return this.output.format === 'csv' && this.output.quote !== 'none';
  }

  /** A table quotes a cell. A line cannot, and spells line ends, and the tabs of one among several keys, as escapes. */
  private respell(text: string): string {
    const { delimiter } = this.output;
    if (this.isQuoted) return asCell(text, delimiter ?? TABBED);
    return text.replace(delimiter ? /[\r\n\t]/g : /[\r\n]/g, (control) => JSON.stringify(control).slice(1, -1));
  }

  private appendPlain(source: Uint8Array, start: number, end: number, out: Bytes): boolean {
    const { isAwkward, isAwkwardEdge } = this;
    out.reserve(end - start);
    const { buffer } = out;
    let at = out.length;
    let awkward = start < end ? isAwkwardEdge[source[start]] | isAwkwardEdge[source[end - 1]] : 0;
    for (let i = start; i < end; i++) awkward |= isAwkward[(buffer[at++] = source[i])];
    if (awkward === 0) out.length = at;
    return awkward === 0;
  }
}

function appendShort(bytes: Uint8Array, out: Bytes): void {
  out.reserve(bytes.length);
  for (let i = 0; i < bytes.length; i++) out.buffer[out.length++] = bytes[i];
}
