import type { JobOptions, Report } from '../../engine';
import type { Span, Way } from './list';

/** The options that say how a table is written. */
export const LAYOUT_OPTIONS = ['delimiter', 'header', 'quote', 'comment'] as const;

/** What a command does to the items. With none of it set, it sorts them. */
export interface Action {
  /** `keep` leaves the order as it is, for `unique` alone. */
  order?: 'descending' | 'reverse' | 'shuffle' | 'keep';
  /** Also sorts the lists inside the items. */
  allLevels?: boolean;
  /** The selections are the keys of the lines, or items, that they lie in. */
  byColumn?: boolean;
  /** The user's choice after a refusal. */
  way?: Way;
}

/** A document, and what is selected in it. */
export interface Subject {
  /** Its ending counts like a file's. */
  name: string;
  /** VS Code's identifier. */
  language: string;
  text: string;
  /** In document order. An empty one is a caret. */
  selections: Span[];
}

export interface RearrangeRequest extends Subject, Action {
  options: JobOptions;
  /** Those of the options that come from settings. They give way where they do not fit. */
  saved?: (keyof JobOptions)[];
}

/** What a report can say of a sort that writes no parts. */
export type InPlaceReport = Pick<Report, 'version' | 'totallyOrdered' | 'boundaries' | 'parts' | 'records' | 'summary'>;

export interface Edit {
  span: Span;
  text: string;
}

export interface Rearranged {
  /** In document order. None if the text is in order already. */
  edits: Edit[];
  report: InPlaceReport;
  /** What an item is called. */
  noun: string;
  /** Why some items are not where their keys would put them. */
  kept?: string;
  /** The saved options that were left out. */
  unfit: (keyof JobOptions)[];
}

export interface Refused {
  refusal: { message: string; line: number; way?: Way };
}
