// Turns an editor and its settings into the plain data that sorting in place works on.
import type * as vscode from 'vscode';
import { hasPattern, type OptionName, PARTITION_OPTIONS } from '../../engine';
import { textOf } from '../document';
import type { Span } from '../in-place/list';
import type { RearrangeRequest, Subject } from '../in-place/request';
import { LANGUAGES } from '../in-place/syntax/languages';
import { inputName } from '../inputs';
import { HOST_BYTES } from '../job/fits-host';
import { type OptionsArgument, type Origins, resolveOptions } from '../settings';

/** Each selection is guessed and sorted by itself. */
const HOST_SELECTIONS = 16;
/** The parser pauses for other work, and in the host it can start from its last tree. */
const HOST_SOURCE_CHARACTERS = 512 * 1024;

/** Saved options that would delete text, or that belong to another command. */
const NOT_FROM_SETTINGS = ['unique', 'count', 'top', 'shuffle', 'array'] as const;

/** One text has no parts, so the partitioner's options do not apply. */
export function inPlaceOptions(
  subject: vscode.TextDocument | vscode.Uri,
  argument: OptionsArgument = {},
): Pick<RearrangeRequest, 'options' | 'saved'> & { origins: Origins } {
  const given = Object.entries(argument).filter(([name]) => !PARTITION_OPTIONS.some((option) => option === name));
  const { options, origins } = resolveOptions(subject, Object.fromEntries(given), [
    ...NOT_FROM_SETTINGS,
    ...PARTITION_OPTIONS,
  ]);
  return { options, origins, saved: Object.keys(origins) as OptionName[] };
}

export async function requestFor<Wishes extends Omit<RearrangeRequest, keyof Subject>>(
  { document, selections }: vscode.TextEditor,
  wishes: Wishes,
): Promise<Wishes & Subject & { version: number }> {
  const spans = selections.map(({ start, end }): Span => [document.offsetAt(start), document.offsetAt(end)]);
  return {
    ...wishes,
    version: document.version,
    name: inputName(document.uri),
    language: document.languageId,
    selections: spans.sort((a, b) => a[0] - b[0]),
    text: await textOf(document),
  };
}

/** Whether the work is over before a process would have started. */
export function fitsHost({ language, text, selections, allLevels, byColumn, options }: RearrangeRequest): boolean {
  // A pattern may never end, and only a process can be stopped.
  if (hasPattern(options)) return false;
  if (LANGUAGES.has(language)) return text.length <= (allLevels ? HOST_BYTES : HOST_SOURCE_CHARACTERS);
  if (text.length <= HOST_BYTES && byColumn) return true;
  const size = selections.reduce((sum, [start, end]) => sum + end - start, 0) || text.length;
  return size <= HOST_BYTES && selections.length <= HOST_SELECTIONS;
}
