import type { JobOptions, OptionName } from './options';

export type ErrorCode =
  | 'bad-option'
  | 'bad-boundaries'
  | 'bad-input'
  | 'ambiguous'
  | 'limit'
  | 'script'
  | 'output-exists'
  | 'disk-full'
  | 'disk'
  | 'closed-pipe'
  | 'spark'
  | 'cancelled'
  | 'internal';

/** A spot in an input. `input` is a path, or the name of a text; `line` and `column` count from 1. */
export interface Place {
  input: string;
  line: number;
  column?: number;
}

/** A failure as plain data, which survives a trip between threads or processes. */
export interface Failure {
  code: ErrorCode;
  /** The cause, in whole sentences. Without an `option` it holds the remedy too. */
  message: string;
  /** The option that mends it. Each interface names it in its own spelling: see `describeFailure`. */
  option?: OptionName;
  /** Values of `option` that would settle it, for an interface to offer. */
  choices?: { value: string; label?: string }[];
  /** Options that replace a guess which the input contradicts. A job that can start again does so with them. */
  retry?: JobOptions;
  place?: Place;
  /** The line of the partitioner script that threw, or did not parse. */
  scriptLine?: number;
  /** Where in the bytes at hand the fault lies. Set by scanners; the map turns it into `place`. */
  offset?: number;
}

export class SortError extends Error {
  override readonly name = 'SortError';
  readonly code: ErrorCode;
  readonly failure: Failure;

  constructor(code: ErrorCode, message: string, details: Omit<Failure, 'code' | 'message'> = {}) {
    super(message);
    this.code = code;
    this.failure = { ...details, code, message };
  }

  /** By name, because each bundle that a process loads has its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'SortError';
  }

  static from({ code, message, ...details }: Failure): SortError {
    return new SortError(code, message, details);
  }
}

export function badOption(option: OptionName, message: string): SortError {
  return new SortError('bad-option', message, { option });
}

/** Asks which reading is meant. `answers` has the values of `option` to offer, each with what choosing it does. */
export function question(
  option: OptionName,
  message: string,
  answers: Record<string, string>,
  details?: Pick<Failure, 'place' | 'offset' | 'retry'>,
): SortError {
  const choices = Object.entries(answers).map(([value, label]) => ({ value, label }));
  return new SortError('ambiguous', message, { option, choices, ...details });
}

/** What `work` returns, or undefined if it throws a `SortError`. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SortError) return undefined;
    throw error;
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof SortError) return error.failure;
  return { code: 'internal', message: `Unexpected error: ${error instanceof Error ? error.message : String(error)}` };
}

/** One message with place, cause and remedy. `spell` turns an option's name into a flag or a setting. */
export function describeFailure(failure: Failure, spell: (option: OptionName) => string): string {
  const { code, place, message, option, choices } = failure;
  const where = place ? `${place.input}, line ${place.line}: ` : '';
  if (!option) return where + message;
  const values = choices?.map(({ value, label }) => (label ? `${value} (${label})` : value)).join(' or ');
  const verb = values || code === 'ambiguous' ? 'Set' : 'Change';
  return `${where}${message} ${verb} ${spell(option)}${values ? ` to ${values}` : ''}.`;
}

/** Quotes users' text inside a message: on one line, and cut short if long. */
export function quote(text: string): string {
  return printable(JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text));
}

/** Spells as JSON escapes whatever could drive a terminal, start a line or turn the text around it. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
