import type { List, Span } from './list';
import type { Records } from './records';

export type Target = List | Records;

/** How one kind of document is read. */
export interface Syntax {
  /** What a selection or a caret means. Throws a `Refusal` if that is no list. */
  targetAt(selection: Span): Promise<Target> | Target;
  /** The list that a selection among several is by its syntax, if it is more than a value. */
  listAt(selection: Span): List | undefined;
  /** The lists for Sort All Levels in spans of a text, by their depth. */
  levels(text: string, spans: Span[]): Promise<List[][]> | List[][];
  /** Whether `after` has a syntax error that `before` has not. */
  breaks?: (before: string, after: string) => Promise<boolean>;
}
