import path from 'node:path';
import * as vscode from 'vscode';
import { type JobOptions, LOG_FILE, SKIPPED_FILE, SortError } from '../../engine';
import type { Verification } from '../../engine/verify';
import type { HostActions, HostQueries, JobAction, SavedAction } from '../../protocol';
import { isWeb } from '../environment';
import { platform } from '../platform';
import { forgetJob } from '../saved-jobs';
import { folderOf, openSetting } from '../settings';
import { openStorage } from '../storage';
import { needsDesktop } from '../web-limits';
import { Editors, jobIdOf, WHOLE } from './editors/editors';
import { SCHEME } from './editors/file-system';
import { revealPlace } from './editors/places';
import { History } from './history/history';
import { Jobs } from './history/jobs';
import type { OpenJob } from './history/open-job';
import { Foreground } from './panel/foreground';
import { Panel } from './panel/panel';
import { ScriptPreview } from './panel/script-preview';
import { confirmForeignPath } from './running/foreign';
import { Runner } from './running/runner';
import { verifyFolder } from './running/verify';
import { placeOf } from './saving/destination';
import { copyCommandLine, saveToSettings, sourceOf, wholeJob } from './saving/job-options';
import { Saver } from './saving/save';

/** This window's panel, history and editors, and what the commands and the panel's calls do with them. */
export class Session {
  readonly panel: Panel;
  readonly editors: Editors;
  readonly runner: Runner;
  private readonly history: History;
  private readonly jobs: Jobs;
  private readonly foreground: Foreground;
  private readonly saver: Saver;
  private readonly preview: ScriptPreview;

  constructor({ extensionUri, globalStorageUri }: vscode.ExtensionContext, panelType: string) {
    this.history = new History(path.join(openStorage(globalStorageUri), 'jobs'));
    this.jobs = new Jobs(this.history);
    this.panel = new Panel(extensionUri, panelType, this.panelActions(), this.panelQueries());
    this.panel.onDidShowJob((job) => this.jobs.stopCounting(job?.id));
    this.foreground = new Foreground(this.panel);
    this.saver = new Saver(this.history);
    this.editors = new Editors(this.panel, this.history, this.saver, (id) => this.jobs.get(id));
    this.runner = new Runner(this.history, this.jobs, this.foreground, this.editors, extensionUri);
    this.preview = new ScriptPreview(this.panel, this.jobs);
  }

  dispose(): void {
    this.preview.dispose();
  }

  /** Takes back a panel after a reload, with the job that it showed. */
  async restore(view: vscode.WebviewPanel, state: unknown): Promise<void> {
    if (!this.panel.adopt(view) || this.foreground.current) return;
    const entry = await this.history.entry(String((state as { job?: unknown } | undefined)?.job));
    if (entry) void this.runner.show(entry);
  }

  /** With no job on show, it brings up the newest. */
  async showPanel(): Promise<void> {
    this.panel.reveal({ focus: true });
    const [newest] = await this.history.list();
    if (newest && !this.foreground.current) await this.runner.show(newest);
  }

  async sourcesOfActiveTab(): Promise<vscode.Uri[]> {
    const id = this.panel.isActive ? this.panel.job?.id : this.editors.activeUnaskedJob;
    const entry = id === undefined ? undefined : await this.history.entry(id);
    if (!entry || entry.folder) return [];
    return (await this.history.request(entry.id)).sources.map((source) => vscode.Uri.parse(source));
  }

  async shownJob(): Promise<{ uri: vscode.Uri; options?: JobOptions } | undefined> {
    const job = this.panel.job && (await this.jobs.get(this.panel.job.id).catch(() => undefined));
    const { lastSource } = this.runner;
    if (!job) return lastSource === undefined ? undefined : { uri: vscode.Uri.parse(lastSource) };
    const uri = sourceOf(job);
    return uri && { uri, options: wholeJob(job) };
  }

  async copyCommandLine(): Promise<string> {
    if (this.panel.job) return copyCommandLine(await this.jobs.get(this.panel.job.id));
    throw new SortError(
      'bad-input',
      'There is no job in the panel. Run one, or pick one with Total Sort: Show History.',
    );
  }

  async showHistory(): Promise<void> {
    this.panel.reveal({ focus: true });
    this.panel.showTab('history');
    await this.runner.refreshHistory();
  }

  /** A program that passed an argument is not asked. */
  async clearHistory({ interactive } = { interactive: true }): Promise<void> {
    const detail = 'This deletes the results of all finished jobs, in every window. What you have saved stays.';
    const question = 'Clear the history of Total Sort?';
    if (interactive && !(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Clear'))) return;
    await this.history.clear();
    await this.runner.refreshHistory();
  }

  async openOutputFolder(uri?: vscode.Uri): Promise<void> {
    const dir = await chooseFolder('Open Output Folder', uri);
    if (!dir) return;
    this.panel.reveal({ focus: true });
    this.panel.showTab('overview');
    await this.runner.openFolder(dir);
  }

  async verifyOutput(uri?: vscode.Uri): Promise<Verification | undefined> {
    const shown = this.panel.job;
    const choices = [
      { label: 'The job in the panel', description: shown?.title, job: shown?.id },
      { label: 'Another folder…', job: undefined },
    ];
    const picked =
      uri || !shown || isWeb
        ? { job: uri ? jobIdOf(uri) : shown?.id }
        : await vscode.window.showQuickPick(choices, { title: 'Verify Output' });
    if (picked?.job) return this.verify(await this.jobs.get(picked.job));
    const dir = picked && (await chooseFolder('Verify Output', uri));
    return dir ? verifyFolder(dir, path.basename(dir), this.editors) : undefined;
  }

  /** Notes a job that failed before the panel heard of it. */
  noteFailure(): void {
    this.foreground.hasResult = false;
  }

  /** `uri` is one of a job's results, or else the destination for the job in the panel. */
  async save(what: 'saveParts' | 'saveAsOneFile' | 'exportBoundaries', uri?: vscode.Uri): Promise<void> {
    const id = (uri && jobIdOf(uri)) ?? (this.foreground.hasResult ? this.panel.job?.id : undefined);
    if (!id) {
      const remedy = 'Run a job to its end, or pick an earlier one with Total Sort: Show History.';
      throw new SortError('bad-input', `There is no result to save. ${remedy}`);
    }
    await this.saver[what](await this.jobs.get(id), uri?.scheme === SCHEME ? undefined : uri);
  }

  private panelActions(): HostActions<unknown> {
    return {
      ready: () => this.runner.refreshHistory(),
      cancel: () => this.foreground.current?.controller.abort(),
      retry: (choice) => this.foreground.current?.remedies?.choices[choice]?.retry(),
      revealFailure: () => this.foreground.current?.remedies?.reveal?.(),
      dismiss: () => this.foreground.dismiss(),
      clearHistory: () => this.clearHistory(),
      openFolder: () => this.openOutputFolder(),
      runSample: () => vscode.commands.executeCommand('totalSort.runSample'),
      runWordCount: () => vscode.commands.executeCommand('totalSort.runWordCount'),
      actOn: (id, action) => this.actOn(id, action),
      runAgain: async (id, changes) => this.runner.runAgain(await this.jobs.get(id), changes),
      saveSettings: async (id, changes) => saveToSettings(await this.jobs.get(id), changes),
      copyCommandLine: async (id, changes) => copyCommandLine(await this.jobs.get(id), changes),
      actOnSaved: async (id, index, action) => this.actOnSaved(await this.jobs.get(id), index, action),
      runPreviewed: async () => {
        const saved = await this.preview.save();
        return saved && this.runner.runAgain(saved.job, saved.changes);
      },
      openPart: async (id, part) => {
        const job = await this.jobs.get(id);
        return this.editors.open(job, job.partName(part));
      },
      revealRecord: async (id, list, index) => {
        const job = await this.jobs.get(id);
        const place = job.report?.sightings[list][index]?.place;
        if (!place || (job.entry.folder && !(await confirmForeignPath(place.input)))) return undefined;
        return revealPlace(this.editors, place, job.entry.folder ? undefined : await this.history.request(id));
      },
    };
  }

  private panelQueries(): HostQueries {
    const { jobs } = this;
    return {
      records: async (id, part, from, count) => (await jobs.get(id)).records(part, from, count),
      indexAhead: async (id, part) => (await jobs.get(id)).indexAhead(part),
      findKey: async (id, key) => (await jobs.get(id)).folder.find(key),
      placeBoundaries: async (id, keys, mayRepeat) => (await jobs.get(id)).placeBoundaries(keys, mayRepeat),
      ranks: async (id, keys) => (await jobs.get(id)).census.ranks(keys),
      bars: async (id) => (await jobs.get(id)).census.bars(),
      hotValues: async (id) => (await jobs.get(id)).census.hotValues(),
      merge: async (id, part) => (await jobs.get(id)).merge(part),
      log: async (id) => (await jobs.get(id)).log(),
    };
  }

  private async actOn(id: string, action: JobAction): Promise<unknown> {
    if (action === 'show' || action === 'remove') {
      const entry = await this.history.entry(id);
      if (entry && action === 'show') return this.runner.reopen(entry);
      if (entry) await this.history.remove(id);
      return this.runner.refreshHistory();
    }
    const actions: Record<typeof action, (job: OpenJob) => Promise<unknown>> = {
      saveParts: (job) => this.saver.saveParts(job),
      saveAsOneFile: (job) => this.saver.saveAsOneFile(job),
      exportBoundaries: (job) => this.saver.exportBoundaries(job),
      openAllParts: (job) => this.editors.openAllParts(job),
      openWhole: (job) => this.editors.open(job, WHOLE),
      openLog: (job) => this.editors.open(job, LOG_FILE),
      openSkipped: (job) => this.editors.open(job, SKIPPED_FILE),
      verify: (job) => this.verify(job),
    };
    return actions[action](await this.jobs.get(id));
  }

  private verify({ folder, entry }: OpenJob): Promise<Verification> {
    return verifyFolder(folder.dir, entry.title, this.editors);
  }

  private async actOnSaved(job: OpenJob, index: number, action: SavedAction): Promise<void> {
    const { option, where, undo } = job.applied[index];
    const { files, scope } = where;
    if (action === 'edit') return openSetting(option, where, sourceOf(job));
    if (action === 'forget' && files !== undefined) await forgetJob({ files, scope }, sourceOf(job));
    return this.runner.runAgain(job, undo);
  }
}

/** The folder that a command was given, or that holds the file it was given; else one that the user picks. */
async function chooseFolder(title: string, given?: vscode.Uri): Promise<string | undefined> {
  if (isWeb) throw needsDesktop('Reading an output folder');
  const dialog = { title, canSelectFiles: false, canSelectFolders: true, defaultUri: folderOf()?.uri };
  const uri = given ?? (await vscode.window.showOpenDialog(dialog))?.[0];
  if (!uri) return undefined;
  const chosen = placeOf(uri);
  return platform.files.lookUp(chosen)?.kind === 'file' ? path.dirname(chosen) : chosen;
}
