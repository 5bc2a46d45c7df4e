import * as vscode from 'vscode';
import { type Failure, type JobOptions, resolvePartitioning, toFailure } from '../../../engine';
import type { Preview } from '../../../protocol';
import { isOnDisk } from '../../environment';
import { baseName } from '../../inputs';
import { performInChild } from '../../job/child';
import { platform } from '../../platform';
import { jobOptions } from '../../settings';
import type { Jobs } from '../history/jobs';
import type { OpenJob } from '../history/open-job';
import { sourceOf } from '../saving/job-options';
import type { Panel } from './panel';

/** Between the keys of someone who types, no process starts. */
const PAUSE_MS = 100;
const TIME_LIMIT_MS = 3000;

interface Subject {
  job: OpenJob;
  document: vscode.TextDocument;
  partitions: number;
}

/**
 * Tries a partitioner script on a sample of the panel's job while it is edited. That is the job's own script, or the one
 * that the settings name for the job's file. It runs in a process of its own, and only in a trusted workspace.
 */
export class ScriptPreview implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('Total Sort');
  private readonly listeners: vscode.Disposable;
  /** The job on show, or the last one: a failure takes it off the panel just when its script needs mending. */
  private jobId?: string;
  private subject?: Subject;
  private timer?: ReturnType<typeof setTimeout>;
  private running?: AbortController;

  constructor(
    private readonly panel: Panel,
    private readonly jobs: Jobs,
  ) {
    const lookAround = (): void => {
      for (const { document } of vscode.window.visibleTextEditors) this.notice(document, false);
    };
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.notice(document, true)),
      vscode.workspace.onDidCloseTextDocument((document) => document === this.subject?.document && this.clear()),
      vscode.window.onDidChangeVisibleTextEditors(lookAround),
      panel.onDidShowJob((job) => {
        if (!job) return;
        this.jobId = job.id;
        this.clear();
        lookAround();
      }),
    );
  }

  dispose(): void {
    this.clear();
    this.listeners.dispose();
    this.diagnostics.dispose();
  }

  /** Saves the script on preview, and resolves to the job and the changes that run it. */
  async save(): Promise<{ job: OpenJob; changes: JobOptions } | undefined> {
    if (!this.subject) return undefined;
    const { job, document, partitions } = this.subject;
    if (document.isDirty && !(await document.save())) return undefined;
    return { job, changes: { partitioner: 'script', script: document.uri.fsPath, partitions } };
  }

  private clear(): void {
    clearTimeout(this.timer);
    this.running?.abort();
    this.subject = undefined;
    this.diagnostics.clear();
    this.panel.showPreview(undefined);
  }

  private notice(document: vscode.TextDocument, isEdit: boolean): void {
    const { uri } = document;
    if (!vscode.workspace.isTrusted || !this.jobId || !isOnDisk(uri) || !/\.[cm]?js$/.test(uri.path)) return;
    if (!isEdit && document === this.subject?.document) return;
    clearTimeout(this.timer);
    // A job that is gone, or settings that are not valid, leave nothing to preview. A sort would say why.
    this.timer = setTimeout(() => void this.preview(document, isEdit).catch(() => undefined), PAUSE_MS);
  }

  private async preview(document: vscode.TextDocument, isEdit: boolean): Promise<void> {
    const job = await this.jobs.get(this.jobId ?? '');
    const script = document.uri.fsPath;
    const partitionsUnder = (options: JobOptions = {}): number | undefined => {
      const chosen = resolvePartitioning(options);
      return chosen.partitioner === 'script' && vscode.Uri.file(chosen.script).fsPath === script
        ? chosen.partitions
        : undefined;
    };
    const asRun = partitionsUnder(job.request?.options);
    const partitions = asRun ?? partitionsUnder(jobOptions(sourceOf(job)));
    if (!partitions || (asRun && !isEdit && !document.isDirty)) return;

    this.running?.abort();
    const { signal } = (this.running = new AbortController());
    this.subject = { job, document, partitions };
    const { preview, failure } = await tryOnSample(this.subject, signal);
    if (signal.aborted) return;
    this.diagnostics.set(document.uri, failure ? [diagnosticOf(failure, preview.error ?? '', document)] : []);
    this.panel.showPreview(preview);
  }
}

async function tryOnSample(
  { job, document, partitions }: Subject,
  signal: AbortSignal,
): Promise<{ preview: Preview; failure?: Failure }> {
  const sample = await job.census.sample();
  const [script, name] = [document.uri.fsPath, baseName(document.uri)];
  const preview: Preview = { job: job.entry.id, script: name, sampled: sample.length, sizes: [], bars: [] };
  const text = document.isDirty ? document.getText() : undefined;
  const trial = { reading: job.folder.reading, records: sample.map(({ record }) => record), script, text, partitions };
  const limit = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const { parts, disorder } = await performInChild('preview', trial, {
      platform,
      signal: AbortSignal.any([signal, limit]),
    });
    const sizes = new Array<number>(partitions).fill(0);
    const bars = sizes.map(() => job.view.chart?.bars.map(() => 0) ?? []);
    for (const [i, part] of parts.entries()) {
      sizes[part]++;
      if (sample[i].bar < bars[part].length) bars[part][sample[i].bar]++;
    }
    return { preview: { ...preview, sizes, bars, disorder } };
  } catch (error) {
    const failure = toFailure(error);
    const tooSlow = `The script did not finish within ${TIME_LIMIT_MS / 1000} seconds. Look for a loop that never ends.`;
    const message = failure.code === 'internal' ? 'The script ended its process.' : failure.message;
    const shown = message.replaceAll(script, name).replace(/ Mend (?:it|the script) and run again\.$/, '');
    return { preview: { ...preview, error: limit.aborted ? tooSlow : shown }, failure };
  }
}

/** A fault that has no line of its own is marked where the function starts. */
function diagnosticOf({ scriptLine }: Failure, message: string, document: vscode.TextDocument): vscode.Diagnostic {
  const start = document.positionAt(Math.max(0, document.getText().lastIndexOf('getPartition'))).line;
  const line = document.lineAt(Math.min(scriptLine ? scriptLine - 1 : start, document.lineCount - 1));
  const range = line.range.with(line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex));
  return Object.assign(new vscode.Diagnostic(range, message), { source: 'Total Sort' });
}
