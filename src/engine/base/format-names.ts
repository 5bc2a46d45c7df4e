export const FORMAT_NAMES = ['numbers', 'lines', 'csv', 'jsonl', 'log', 'paragraphs'] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];
