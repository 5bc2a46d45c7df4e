import { quote, SortError } from './errors';
import type { KeyText } from './key';

/** Boundaries as a user types them: keys between commas, or a JSON list. */
export function parseBoundaryList(typed: string): KeyText[] {
  const boundaries = /^\s*\[/.test(typed) ? parseJsonBoundaries(typed) : typed.split(',').map((key) => key.trim());
  if (boundaries) return boundaries;
  throw new SortError('bad-boundaries', `${quote(typed)} is not a JSON list of keys, such as ["a", "m"].`, {
    option: 'boundaries',
  });
}

/** An escape, a quote, or what would be a number outside a string. */
const JSON_TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/** A JSON list of keys, or a report's. Numbers keep their digits, which `JSON.parse` alone would round. */
export function parseJsonBoundaries(json: string): KeyText[] | undefined {
  let parsed: unknown;
  try {
    JSON.parse(json);
    let inString = false;
    parsed = JSON.parse(
      json.replace(JSON_TOKEN, (token) => {
        if (token === '"') inString = !inString;
        return inString || token === '"' ? token : `"${token}"`;
      }),
    );
  } catch {
    return undefined;
  }
  const list = Array.isArray(parsed) ? parsed : (parsed as { boundaries?: unknown } | null)?.boundaries;
  return Array.isArray(list) && list.every(isKeyText) ? list : undefined;
}

function isKeyText(value: unknown): value is KeyText {
  return typeof value === 'string' || (Array.isArray(value) && value.every((part) => typeof part === 'string'));
}
