// What Sort By… is about: the items that Sort in Place would move, or else files as a job reads them.
import * as vscode from 'vscode';
import { type Field, formatKeySpec, type JobOptions, type KeySpec, type InputSchema, SortError } from '../../engine';
import type { ColumnPreview } from '../../engine/text';
import { editorOf } from '../document';
import { Refusal } from '../in-place/list';
import type { Action, RearrangeRequest, Refused } from '../in-place/request';
import { columnsOf, firstResults, type Survey } from '../in-place/survey';
import { LANGUAGES } from '../in-place/syntax/languages';
import { baseName, COMPRESSED, documentOf } from '../inputs';
import type { Invocation } from '../invocation';
import { runTask } from '../job/run';
import { sampleOf } from '../sample';
import { jobOptions } from '../settings';
import { fieldAt } from './column-at';
import { fitsHost, inPlaceOptions, requestFor } from './in-place-request';
import { offerWay, withChoices } from './sort-in-place';

export interface SortBySubject extends Survey {
  action: Action;
  /** What the user chose so that the text could be read. */
  settled: JobOptions;
  /** The field under the cursor. */
  pointedAt?: string;
  /** Where the result may go, the likelier first. */
  outputs: ('place' | 'parts')[];
  /** The first items by these keys. Undefined where that would take long, or has a question of its own. */
  foresee(keys: KeySpec[]): Promise<string[] | undefined>;
}

type Unsettled = Omit<SortBySubject, 'settled'>;

/** Up to this size a text is more likely to be sorted in place than into parts. */
const SMALL_BYTES = 2 ** 20;
const FORESEEN_ITEMS = 6;

/** Undefined if there is nothing to sort, which the user has then been told. */
export function subjectOf(
  uri: vscode.Uri,
  invocation: Invocation,
  chosen: JobOptions,
): Promise<SortBySubject | undefined> {
  return withChoices(chosen, true, async (settled) => {
    const subject = await read(uri, { ...invocation, argument: { ...invocation.argument, ...settled } });
    return subject && { ...subject, settled };
  });
}

async function read(uri: vscode.Uri, { uris, argument }: Invocation): Promise<Unsettled | undefined> {
  const isWritable =
    uris.length <= 1 && !COMPRESSED.test(uri.path) && vscode.workspace.fs.isWritableFileSystem(uri.scheme) !== false;
  const stat = isWritable && !documentOf(uri) ? await vscode.workspace.fs.stat(uri) : undefined;
  const isFile = isWritable && (!stat || Boolean(stat.type & vscode.FileType.File));
  const isSmall = isFile && (stat?.size ?? 0) <= SMALL_BYTES;
  const editor = isFile ? (editorOf(uri) ?? (isSmall ? await showSource(uri) : undefined)) : undefined;
  if (editor) return inEditor(editor, argument);

  const found = await columnsOf(await sampleOf(uri), jobOptions(documentOf(uri) ?? uri, argument));
  return {
    ...found,
    what: uris.length > 1 ? `${uris.length} files` : baseName(uri),
    action: {},
    outputs: isSmall ? ['place', 'parts'] : isFile ? ['parts', 'place'] : ['parts'],
    foresee: () => Promise.resolve(undefined),
  };
}

/** Only an editor shows which list of a source file is meant. */
async function showSource(uri: vscode.Uri): Promise<vscode.TextEditor | undefined> {
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  return document && LANGUAGES.has(document.languageId) ? vscode.window.showTextDocument(document) : undefined;
}

async function inEditor(editor: vscode.TextEditor, argument: Invocation['argument']): Promise<Unsettled | undefined> {
  const { document, selections } = editor;
  const { options, saved } = inPlaceOptions(document, argument);
  let request: RearrangeRequest = await requestFor(editor, { options: { ...options, keys: undefined }, saved });
  const look = (): Promise<Survey | Refused> =>
    runTask('survey', request, { title: `Reading ${baseName(document.uri)}`, inHost: fitsHost(request) });

  let survey = await look();
  if ('refusal' in survey) {
    request = { ...request, way: await offerWay({}, survey) };
    if (request.way) survey = await look();
    if ('refusal' in survey) return undefined;
  }
  const { reading, columns } = survey;
  const lines = new Set(selections.map(({ start }) => start.line));
  const isColumn = lines.size > 1 && lines.size === selections.length && selections.every((its) => its.isSingleLine);
  const outputs: SortBySubject['outputs'] =
    request.text.length <= SMALL_BYTES ? ['place', 'parts'] : ['parts', 'place'];
  return {
    ...survey,
    columns: isColumn ? [selectedColumn(editor), ...columns] : columns,
    action: { way: request.way },
    pointedAt: reading && !isColumn ? fieldUnderCursor(editor, reading, columns) : undefined,
    outputs: survey.jobOptions ? outputs : ['place'],
    async foresee(keys) {
      const { action, options: chosen } = wishesFor(keys, reading);
      const wished = { ...request, ...action, options: { ...request.options, ...chosen } };
      if (!fitsHost(wished)) return undefined;
      return firstResults(wished, FORESEEN_ITEMS).catch((error: unknown) => {
        if (error instanceof SortError || error instanceof Refusal) return undefined;
        throw error;
      });
    },
  };
}

/** The field that stands for a column selection, as the key of whole lines. No column of a table has an empty name. */
export const SELECTED_COLUMN = '';

function selectedColumn({ document, selections }: vscode.TextEditor): ColumnPreview {
  const samples = selections.slice(0, 5).map((selection) => {
    return document.getText(
      selection.isEmpty ? selection.with({ end: document.lineAt(selection.end).range.end }) : selection,
    );
  });
  return { field: SELECTED_COLUMN, type: 'dictionary', samples };
}

/** The records are read as the columns on offer were, even if the keys would make them look otherwise. */
export function wishesFor(keys: KeySpec[], reading?: InputSchema): { action: Action; options: JobOptions } {
  if (keys[0].field === SELECTED_COLUMN) {
    return { action: { byColumn: true }, options: { keys: [formatKeySpec({ ...keys[0], field: '0' })] } };
  }
  const { format, delimiter, header } = reading ?? {};
  const layout = { format, delimiter: delimiter === '\t' ? 'tab' : delimiter, header };
  const pinned = Object.entries(layout).filter(([, value]) => value !== undefined);
  return { action: {}, options: { ...Object.fromEntries(pinned), keys: keys.map(formatKeySpec) } };
}

function fieldUnderCursor(
  editor: vscode.TextEditor,
  reading: InputSchema,
  columns: ColumnPreview[],
): string | undefined {
  const { line, character } = editor.selection.start;
  const fields = columns.map(({ field: name }, index): Field => {
    if (reading.format === 'csv') return { name, position: index + 1 };
    return /^\d+$/.test(name) ? { name, position: Number(name) } : { name, path: name.split('.') };
  });
  return fieldAt(editor.document.lineAt(line).text, character, reading, fields)?.name;
}
