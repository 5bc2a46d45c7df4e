import { badOption, quote } from '../../base/errors';
import type { FormatName } from '../../base/format-names';
import type { Field } from '../../base/key';
import { rejectMistypedKey } from '../../base/key-spec';
import type { OptionName } from '../../base/options';
import { checkRecordPart, parseRecordPart } from '../../base/record-part';
import { TIMESTAMP } from '../../records/formats/log';

export const WHOLE_RECORD: Field = { name: '0' };

/** The fields that the sample shows, for keys to name. */
export interface Fields {
  format: FormatName;
  /** A table's columns, a JSON line's paths, or a log's time stamp. */
  known: Field[];
  /** Whether the input has no header and no record, so that any name will do. */
  empty: boolean;
}

/** Whether a key can find the field without a header or a path. */
export function isPosition(field: string): boolean {
  return isNumbered(field) || parseRecordPart(field) !== undefined;
}

function isNumbered(field: string): boolean {
  return /^\d+$/.test(field);
}

const JQ_STEP = /\.?\[(\d+)\]|\.?\[("(?:[^"\\]|\\.)*")\]|\.("(?:[^"\\]|\\.)*")|(?:^|\.)([^.[\]"]+)/gy;

/** A path as jq writes it, such as `.a.b[0]`, in the dotted form that fields go by. Any other text stays as it is. */
export function dottedPath(path: string): string {
  const steps = [...path.matchAll(JQ_STEP)] as (string | undefined)[][];
  if (steps.map(([whole]) => whole).join('') !== path) return path === '.' ? WHOLE_RECORD.name : path;
  const names = steps.map(([, index, bracketed, quoted = bracketed, plain], depth) =>
    // A record that is an array counts its cells from 1.
    index ? Number(index) + (depth === 0 ? 1 : 0) : (plain ?? quoted!.slice(1, -1).replace(/\\(.)/g, '$1')),
  );
  return names.join('.');
}

/** Names match whatever their letter case and padding. */
export function foldName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** A table's columns. Each goes by its name if that leads back to it, else by its position. */
export function tableFields(columns: string[], width: number): Field[] {
  const uses = new Map<string, number>();
  for (const name of columns) uses.set(name, (uses.get(name) ?? 0) + 1);
  return Array.from({ length: Math.max(columns.length, width) }, (_, index) => {
    const name = columns.at(index);
    const usable =
      name && uses.get(name) === 1 && !(isNumbered(name) && Number(name) <= Math.max(columns.length, width));
    return { name: usable ? name : String(index + 1), position: index + 1 };
  });
}

/** Finds the field that a key or `hashField` names. */
export function resolveField(name: string, fields: Fields, option: OptionName, columns: string[] = []): Field {
  const { known, empty } = fields;
  const format = kindOf(fields.format);
  const isJson = format === 'jsonl';
  if (/^0+$/.test(name) || (isJson && name === '.')) return WHOLE_RECORD;
  const found = lookUp(name, known) ?? (isJson ? lookUp(dottedPath(name), known) : undefined);
  if (found) return found;
  const part = parseRecordPart(name);
  // Only cells and words have an end to count from, and a span knows nothing of quotes.
  if (part && !(isJson && part.kind === 'fromEnd') && (part.kind !== 'span' || !(isJson || format === 'csv'))) {
    checkRecordPart(name, part, option);
    return { name, position: 0 };
  }
  if (isNumbered(name) && !isJson) {
    const position = Number(name);
    if (format === 'csv' && position <= known.length) return known[position - 1];
    const mayExist = format === 'numbers' ? position === 1 : format !== 'csv' || empty;
    // Hadoop hashes a field that is missing, so any position will do for that.
    if (mayExist || option === 'hashField') return { name, position };
  }
  if (empty && isJson) return { name, path: dottedPath(name).split('.') };
  if (empty && format === 'csv') return { name, position: 1 };

  if (option === 'keys') rejectMistypedKey(name, (other) => lookUp(other, known) !== undefined);
  const twins = columns.flatMap((column, index) => (foldName(column) === foldName(name) ? [index + 1] : []));
  const message =
    twins.length > 1
      ? `Columns ${twins.join(' and ')} are all called ${quote(name)}; name one by its position.`
      : unknownField(name, fields, columns);
  throw badOption(option, message);
}

/** The format whose fields go by the same rules. */
function kindOf(format: FormatName): FormatName {
  const alike: Partial<Record<string, FormatName>> = { markdown: 'csv', json: 'jsonl', words: 'numbers' };
  return alike[format] ?? format;
}

function lookUp(name: string, known: Field[]): Field | undefined {
  const alike = known.filter((field) => foldName(field.name) === foldName(name));
  return alike.find((field) => field.name === name) ?? (alike.length === 1 ? alike[0] : undefined);
}

function unknownField(name: string, { format, known }: Fields, columns: string[]): string {
  const list = (names: string[]): string =>
    names.slice(0, 40).map(quote).join(', ') + (names.length > 40 ? ` and ${names.length - 40} more` : '');
  const missing = `There is no ${kindOf(format) === 'csv' || columns.length > 0 ? 'column' : 'field'} ${quote(name)}`;
  if (columns.length > 0) return `${missing}. The columns are ${list(columns)}.`;
  switch (kindOf(format)) {
    case 'csv':
      if (known.length <= 1) return `${missing}: the input has no header, so fields go by their position, from 1.`;
      return `${missing}: the table has no header, and its columns go from 1 to ${known.length}.`;
    case 'jsonl':
      if (known.length === 0) return `${missing}: the first records hold no objects. Use 0 for the whole value.`;
      return `${missing} in the first records. The fields are ${list(known.map((field) => field.name))}.`;
    case 'numbers':
      return `${missing}: in the ${format} format each word is a record, and 0 stands for it.`;
    default:
      return `${missing}: words go by their position, from 1${format === 'log' ? `, and the stamp by ${TIMESTAMP.name}` : ''}.`;
  }
}
