import * as vscode from 'vscode';
import type { Verification } from '../../engine/output/verify';
import type { Report } from '../../engine/report';
import { ResultFileSystem } from './file-system';
import type { JobRequest } from './history';
import { PANEL_TYPE, SCHEME } from './names';
import type { Session } from './session';

export interface RunRequest extends Omit<JobRequest, 'source'> {
  /** The document that was sorted, for the links to its lines. */
  sourceUri?: vscode.Uri;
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

  /** Sorts into the extension's storage, and opens the panel and the result. Resolves to undefined after a failure. */
  async run({ sourceUri, interactive, ...request }: RunRequest): Promise<Report | undefined> {
    return (await this.session).runner.run(
      { ...request, source: sourceUri?.toString() },
      interactive ? 'user' : 'caller',
    );
  }

  async showPanel(): Promise<void> {
    await (await this.session).showPanel();
  }

  async showHistory(): Promise<void> {
    await (await this.session).showHistory();
  }

  async clearHistory(): Promise<void> {
    await (await this.session).clearHistory();
  }

  async openOutputFolder(folder?: vscode.Uri): Promise<void> {
    await (await this.session).openOutputFolder(folder);
  }

  async verifyOutput(folder?: vscode.Uri): Promise<Verification | undefined> {
    return (await this.session).verifyOutput(folder);
  }

  async exportBoundaries(uri?: vscode.Uri): Promise<void> {
    await (await this.session).save('exportBoundaries', uri);
  }

  async saveParts(uri?: vscode.Uri): Promise<void> {
    await (await this.session).save('saveParts', uri);
  }

  async saveAsOneFile(uri?: vscode.Uri): Promise<void> {
    await (await this.session).save('saveAsOneFile', uri);
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private get session(): Promise<Session> {
    return (this.loaded ??= import('./session').then(({ Session }) => new Session(this.context)));
  }
}
