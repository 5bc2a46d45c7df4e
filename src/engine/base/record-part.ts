import { badOption, quote } from './errors';
import type { OptionName } from './options';

/** One end of a span, as GNU sort has it: a field and a byte in it, both from 1. Byte 0 is the field's last. */
export interface SpanEnd {
  field: number;
  byte: number;
  skipsBlanks: boolean;
}

/** A field that a key describes instead of naming it. */
export type RecordPart =
  | { kind: 'fromEnd'; count: number }
  | { kind: 'characters'; first: number; last: number }
  | { kind: 'pattern'; source: string; flags: string }
  | { kind: 'span'; from: SpanEnd; to?: SpanEnd };

const FROM_END = /^-([1-9]\d*)$/;
const CHARACTERS = /^@(\d+)(?:-(\d*))?$/;
const PATTERN = /^\/(.+)\/(i?)$/s;
const SPAN = /^(\d+)(?:\.(\d+))?(b?),(?:(\d+)(?:\.(\d+))?(b?))?$/;

/** Reads `-1`, `@9-15`, `/took (\S+)/` and `2,3`. Undefined for any other field. */
export function parseRecordPart(field: string): RecordPart | undefined {
  let match: (string | undefined)[] | null;
  if ((match = FROM_END.exec(field))) return { kind: 'fromEnd', count: Number(match[1]) };
  if ((match = CHARACTERS.exec(field))) {
    return { kind: 'characters', first: Number(match[1]), last: match[2] ? Number(match[2]) : Infinity };
  }
  if ((match = PATTERN.exec(field))) {
    // Unicode mode refuses habits such as `\-`, so it is only for the escapes that need it.
    return { kind: 'pattern', source: match[1]!, flags: match[2]! + (/\\[pPu]\{/.test(field) ? 'u' : '') };
  }
  if (!(match = SPAN.exec(field))) return undefined;
  const from = { field: Number(match[1]), byte: Number(match[2] ?? 1), skipsBlanks: Boolean(match[3]) };
  const to = { field: Number(match[4]), byte: Number(match[5] ?? 0), skipsBlanks: Boolean(match[6]) };
  return { kind: 'span', from, to: match[4] === undefined ? undefined : to };
}

/** Throws if no record can have the part that `field` describes. */
export function checkRecordPart(field: string, part: RecordPart, option: OptionName): void {
  const refuse = (problem: string): never => {
    throw badOption(option, `${quote(field)} ${problem}.`);
  };
  if (part.kind === 'characters' && (part.first === 0 || part.last < part.first)) {
    refuse('holds no characters. Count from 1, and give the lower number first');
  }
  if (part.kind === 'span' && [part.from.field, part.from.byte, part.to?.field].includes(0)) {
    refuse('counts from 0, but fields and their bytes count from 1');
  }
  if (part.kind !== 'pattern') return;
  try {
    new RegExp(part.source, part.flags);
  } catch (cause) {
    refuse(`is no JavaScript regular expression: ${(cause as Error).message.replace(/.*: /s, '').toLowerCase()}`);
  }
}
