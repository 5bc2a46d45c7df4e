import type { KeyTypeName } from '../options';
import type { Spelling } from '../reading';
import { splitAmount } from './amount';
import { markShown } from './numeral';

export interface Hints {
  type: KeyTypeName | 'auto';
  name?: string;
  locale?: string;
  delimiter?: string;
  words?: boolean;
}

export function fitsType(value: string, type: KeyTypeName): boolean {
  if (type !== 'number') return type !== 'date';
  const amount = splitAmount(value);
  return amount !== undefined && markShown(amount.numeral) !== undefined;
}

export function guessType(samples: string[]): 'number' | 'date' | 'text' {
  const values = samples.filter((value) => !/^\s*(n\/a)?\s*$/i.test(value));
  const fitting = values.filter((value) => fitsType(value, 'number'));
  return values.length > 0 && fitting.length >= 0.9 * values.length ? 'number' : 'text';
}

export function guessKey(samples: string[], hints: Hints): { type: KeyTypeName; spelling: Spelling } {
  return {
    type: hints.type === 'auto' ? guessType(samples) : hints.type,
    spelling: hints.words ? { plain: true } : {},
  };
}
