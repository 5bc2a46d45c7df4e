import * as vscode from 'vscode';
import type { JobOptions, Report } from '../../engine';
import { untitledIdsOf } from '../inputs';
import { ResultFileSystem, SCHEME } from './editors/file-system';
import type { JobRequest } from './history/history';
import type { Session } from './session';

/** The manifest's activation events name this too. */
const PANEL_TYPE = 'totalSort.panel';

export interface RunRequest extends Omit<JobRequest, 'sources' | 'untitledIds'> {
  sources: vscode.Uri[];
  /** False when a program started the job: a failure then rejects, besides showing in the panel. */
  interactive: boolean;
}

/** The panel, the result editors and the history. Their code loads on first use, which keeps activation quick. */
export class Results implements vscode.Disposable {
  private readonly registrations: vscode.Disposable;
  private loaded?: Promise<Session>;

  constructor(private readonly context: vscode.ExtensionContext) {
    const files = new ResultFileSystem(async (uri) => (await this.session).editors.serve(uri));
    const isReadonly = new vscode.MarkdownString('This is a result of Total Sort. Save a copy to edit it.');
    this.registrations = vscode.Disposable.from(
      vscode.workspace.registerFileSystemProvider(SCHEME, files, { isCaseSensitive: true, isReadonly }),
      vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, {
        deserializeWebviewPanel: async (view, state) => (await this.session).restore(view, state),
      }),
    );
  }

  get session(): Promise<Session> {
    return (this.loaded ??= import('./session').then(({ Session }) => new Session(this.context, PANEL_TYPE)));
  }

  /** Sorts into the extension's storage, and opens the panel and the result. Resolves to undefined after a failure. */
  async run({ sources, interactive, ...request }: RunRequest): Promise<Report | undefined> {
    return (await this.session).runner.run(
      { ...request, sources: sources.map(String), untitledIds: untitledIdsOf(sources) },
      interactive ? 'user' : 'caller',
    );
  }

  /** Runs a command that leads up to a job. If it fails, no Save command takes an earlier result for this job's. */
  async attempt<Result>(command: () => Promise<Result>): Promise<Result> {
    try {
      return await command();
    } catch (error) {
      (await this.loaded)?.noteFailure();
      throw error;
    }
  }

  /** What was sorted, if the active tab is the panel or the result that opened by itself. */
  async sourcesOfActiveTab(): Promise<vscode.Uri[]> {
    return (await this.loaded)?.sourcesOfActiveTab() ?? [];
  }

  /** The file of the job in the panel, and that job as it would be saved, unless it failed. */
  async shownJob(): Promise<{ uri: vscode.Uri; options?: JobOptions } | undefined> {
    return (await this.loaded)?.shownJob();
  }

  dispose(): void {
    this.registrations.dispose();
    void this.loaded?.then((session) => session.dispose());
  }
}
