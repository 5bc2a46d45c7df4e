export const FORMAT_NAMES = [
  'numbers',
  'lines',
  'words',
  'csv',
  'markdown',
  'json',
  'jsonl',
  'log',
  'paragraphs',
] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

/** Whether its fields are paths into a JSON value. */
export function isJson(format: FormatName): boolean {
  return format === 'json' || format === 'jsonl';
}

export function isTable(format: FormatName): boolean {
  return format === 'csv' || format === 'markdown';
}
