import * as vscode from 'vscode';
import { joinedText, loadEncoding } from '../../../engine/browse';
import { firstFilledPart } from '../../../protocol';
import { activeUri, uriOf } from '../../inputs';
import { platform } from '../../platform';
import { chunksOf, locationOf, rename } from '../../storage';
import type { History } from '../history/history';
import { type OpenJob, readStart } from '../history/open-job';
import type { Panel } from '../panel/panel';
import { isOneTextAlready } from '../saving/one-text';
import { type Saver, sortedName } from '../saving/save';
import { type ResultFile, SCHEME } from './file-system';

/** A file system provider must hand a file over whole, through the extension host. A larger part opens from disk. */
const MAX_SERVED_PART_BYTES = 4 * 2 ** 20;
/** The whole result is no file on disk. This is the most that VS Code lets extensions see. */
const MAX_SERVED_WHOLE_BYTES = 50 * 2 ** 20;
/** VS Code copies an open document into the extension host, which stalls that for about 70 ms a megabyte. */
const MAX_UNASKED_PART_BYTES = 512 * 2 ** 10;
/** What opens unasked of a result that is too large. */
const START_BYTES = 32 * 2 ** 10;
const MAX_TABS_UNASKED = 20;

/** Stands for all the parts as one text, wherever a file of the folder can be named. */
export const WHOLE = 'whole';

/** Opens a job's files in read-only editors, beside the panel. */
export class Editors {
  /** The result that opened by itself. The next one takes its place. */
  private shownUnasked?: vscode.Uri;
  /** The jobs whose whole result has been sorted into their storage. A folder that is read afresh is not among them. */
  private readonly stored = new WeakSet<OpenJob>();

  constructor(
    private readonly panel: Panel,
    private readonly history: History,
    private readonly saver: Saver,
    private readonly jobOf: (id: string) => Promise<OpenJob>,
  ) {}

  /** The job whose result opened by itself, if that is the active tab. */
  get activeUnaskedJob(): string | undefined {
    const uri = this.shownUnasked;
    return uri && uri.toString() === activeUri()?.toString() ? jobIdOf(uri) : undefined;
  }

  async serve(uri: vscode.Uri): Promise<ResultFile> {
    const job = await this.jobOf(jobIdOf(uri) ?? '');
    const query = new URLSearchParams(uri.query);
    const name = query.get('file') ?? '';
    const bytes = sizeOf(job, name);
    const limit = query.has('start') ? START_BYTES : Infinity;
    const { encoding } = job.folder.reading;
    const read = async (): Promise<Uint8Array> => {
      const stored = await readStart(this.chunksOf(job, name), limit);
      // The editor is given UTF-8, since it cannot be told an encoding. Only the log is in that already.
      const isEncoded = encoding !== undefined && !name.endsWith('.log');
      const text = isEncoded ? await inUtf8(stored, encoding) : stored;
      return limit < bytes ? text.subarray(0, text.lastIndexOf(0x0a) + 1 || undefined) : text;
    };
    return { bytes: Math.min(bytes, limit), read };
  }

  /** Opens the result of the job that has just come into the panel: of a large one, only the start. */
  async showResult(job: OpenJob, which: 'whole' | 'first', { focus }: { focus: boolean }): Promise<void> {
    const name = which === 'whole' || isShortSummary(job) ? WHOLE : job.partName(firstFilledPart(job.view));
    const earlier = this.shownUnasked?.toString();
    const onlyStart = sizeOf(job, name) > (name === WHOLE ? MAX_SERVED_WHOLE_BYTES : MAX_UNASKED_PART_BYTES);
    this.shownUnasked = resultUri(job, name, onlyStart);
    await this.show(job, name, { onlyStart, preserveFocus: !focus });
    if (earlier !== this.shownUnasked.toString()) await closeTabs((uri) => uri.toString() === earlier);
  }

  /** Closes the result that opened by itself, once the panel shows something that has none. */
  async closeResult(): Promise<void> {
    const earlier = this.shownUnasked?.toString();
    this.shownUnasked = undefined;
    await closeTabs((uri) => uri.toString() === earlier);
  }

  async open(job: OpenJob, name: string): Promise<void> {
    const isBinary = job.view.parts.some((part) => part.name === name && part.content === 'binary');
    // VS Code would have to guess the encoding of a file on disk, so it gets one in another encoding from us if it can.
    const limit = name === WHOLE || job.folder.reading.encoding ? MAX_SERVED_WHOLE_BYTES : MAX_SERVED_PART_BYTES;
    if (sizeOf(job, name) <= limit && !isBinary) return this.show(job, name);
    if (name === WHOLE) {
      const message = 'The whole result is too large to open without saving it.';
      if (await vscode.window.showInformationMessage(message, 'Save as One File…')) await this.saver.saveAsOneFile(job);
      return;
    }
    // VS Code reads a file on disk itself, with its own guards, so the extension never holds it.
    const file = job.folder.pathOf(name);
    await this.openUri(locationOf(file) ?? vscode.Uri.file(file));
    await vscode.commands.executeCommand('workbench.action.files.setActiveEditorReadonlyInSession');
  }

  async openAllParts(job: OpenJob): Promise<void> {
    const { parts } = job.view;
    const question = `Open ${parts.length} editors?`;
    if (parts.length > MAX_TABS_UNASKED && !(await vscode.window.showWarningMessage(question, { modal: true }, 'Open')))
      return;
    for (const { name } of parts) await this.open(job, name);
  }

  async openUri(uri: vscode.Uri, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    await vscode.commands.executeCommand('vscode.open', uri, {
      viewColumn: this.panel.otherColumn,
      preview: false,
      ...options,
    });
  }

  /** Closes the editors of jobs that are gone. */
  closeThose(isGone: (id: string) => Promise<boolean>): Promise<void> {
    return closeTabs((uri) => isGone(jobIdOf(uri) ?? ''));
  }

  private async show(job: OpenJob, name: string, { onlyStart = false, preserveFocus = false } = {}): Promise<void> {
    if (name === WHOLE && !isOneTextAlready(job) && !this.stored.has(job)) {
      await this.saver.withOneText(job, (file) => rename(file, this.history.pathOf(job.entry.id, WHOLE)));
      this.stored.add(job);
      await this.history.write(job.entry);
    }
    await this.openUri(resultUri(job, name, onlyStart), { preserveFocus });
  }

  private chunksOf(job: OpenJob, name: string): AsyncIterable<Uint8Array> {
    if (name !== WHOLE) return job.folder.read(name);
    return isOneTextAlready(job) ? joinedText(job.folder) : chunksOf(this.history.pathOf(job.entry.id, WHOLE));
  }
}

/** The job that a result editor's URI belongs to. */
export function jobIdOf({ scheme, query }: vscode.Uri): string | undefined {
  return (scheme === SCHEME && new URLSearchParams(query).get('job')) || undefined;
}

/** A part of a top ten, or of a table of counts, would pass for all of it. */
function isShortSummary(job: OpenJob): boolean {
  const { top, count } = job.report?.options ?? {};
  const isSummary = top !== undefined || count === true;
  return isSummary && isOneTextAlready(job) && sizeOf(job, WHOLE) <= MAX_UNASKED_PART_BYTES;
}

function sizeOf({ folder }: OpenJob, name: string): number {
  const names = name === WHOLE ? folder.recordFiles() : [name];
  return names.reduce((sum, each) => sum + folder.sizeOf(each), 0);
}

/** The path is only what the tab and the breadcrumbs show. The query says which file it is. */
function resultUri(job: OpenJob, name: string, onlyStart: boolean): vscode.Uri {
  const label = name === WHOLE ? sortedName(job) : name;
  const shown = onlyStart ? `start of ${label}` : label;
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${job.entry.title.replace(/^$|[\\/]/g, '_')}/${shown}`,
    query: new URLSearchParams({ job: job.entry.id, file: name, ...(onlyStart && { start: '1' }) }).toString(),
  });
}

async function closeTabs(isUnwanted: (uri: vscode.Uri) => boolean | Promise<boolean>): Promise<void> {
  for (const tab of vscode.window.tabGroups.all.flatMap((group) => group.tabs)) {
    const uri = uriOf(tab);
    if (uri?.scheme !== SCHEME || tab.isPinned || !(await isUnwanted(uri))) continue;
    // It fails only if the tab has been closed meanwhile.
    await vscode.window.tabGroups.close(tab, true).then(undefined, () => undefined);
  }
}

async function inUtf8(stored: Uint8Array, encoding: string): Promise<Uint8Array> {
  return new TextEncoder().encode((await loadEncoding(encoding, platform)).decoder().write(stored));
}
