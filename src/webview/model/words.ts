import type { KeyText } from '../../engine';

export { counted, formatBytes } from '../../engine/wording';

/** A key may be a whole record of megabytes. */
const MAX_KEY_SHOWN = 200;

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => whole.format(count);
export const formatCompact = (count: number): string => (count < 10_000 ? whole : compact).format(count);
export const formatRatio = (ratio: number): string => `${rough.format(ratio)}×`;

export function formatShare(share: number): string {
  return `${(100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0)}%`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${formatCount(ms)} ms`;
  return ms < 120_000 ? `${rough.format(ms / 1000)} s` : `${rough.format(ms / 60_000)} min`;
}

export const onOneLine = (text: string): string => text.replace(/\r\n?|\n/g, ' ⏎ ');

export function formatKey(key: KeyText): string {
  return [key]
    .flat()
    .map((value) =>
      value === '' ? '(empty)' : onOneLine(value.length > MAX_KEY_SHOWN ? `${value.slice(0, MAX_KEY_SHOWN)}…` : value),
    )
    .join(' · ');
}

/** A key as it is typed: the value itself, or a list for a job with several keys, in JSON if commas would not do. */
export function keyToInput(key: KeyText): string {
  if (typeof key === 'string') return key;
  return key.some((value) => /^[\s[]|,|\s$/.test(value)) ? JSON.stringify(key) : key.join(', ');
}

export function inputToKey(text: string, keyCount: number): KeyText {
  if (keyCount === 1) return text;
  try {
    const values: unknown = JSON.parse(text);
    if (Array.isArray(values)) return values.map(String);
  } catch {
    // Not a JSON list, so a plain one.
  }
  return text.split(',').map((value) => value.trim());
}
