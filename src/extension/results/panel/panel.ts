import { createBirpc } from 'birpc';
import * as vscode from 'vscode';
import { toFailure } from '../../../engine';
import {
  type Activity,
  checked,
  type HistoryItem,
  type HostActions,
  hostActions,
  type HostQueries,
  hostQueries,
  type JobView,
  type PanelCalls,
  panelCalls,
  type Preview,
  type Tab,
} from '../../../protocol';
import { readBundled } from '../../environment';
import { showFailure } from '../../failure';

/** The webview, and what it shows. A page that loads or reloads says `ready`, and is then told all of it. */
export class Panel {
  job?: JobView;
  private readonly shown = new vscode.EventEmitter<JobView | undefined>();
  readonly onDidShowJob = this.shown.event;
  private activity?: Activity;
  private preview?: Preview;
  private wantedTab?: Tab;
  private view?: vscode.WebviewPanel;
  /** Set while a page is listening. */
  private page?: PanelCalls;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly viewType: string,
    private readonly actions: HostActions<unknown>,
    private readonly queries: HostQueries,
  ) {}

  get isVisible(): boolean {
    return this.view?.visible ?? false;
  }

  get isActive(): boolean {
    return this.view?.active ?? false;
  }

  /** The editor group in which a file covers neither the panel nor a walkthrough. */
  get otherColumn(): vscode.ViewColumn {
    const own = this.view?.viewColumn;
    if (own === undefined) return vscode.ViewColumn.One;
    const before = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn + 1 === Number(own));
    // To extensions, a walkthrough is a tab that holds nothing.
    const isTaken = !before || (before.activeTab && before.activeTab.input === undefined);
    return isTaken ? own + 1 : own - 1;
  }

  reveal({ focus }: { focus: boolean }): void {
    if (this.isVisible && !focus) return;
    if (this.view) return this.view.reveal(undefined, !focus);
    // Not `Beside`: the panel's column would then be unknown for a moment, and a quick result could open on top of it.
    const { viewColumn, tabs } = vscode.window.tabGroups.activeTabGroup;
    const where = { viewColumn: tabs.length > 0 ? viewColumn + 1 : viewColumn, preserveFocus: !focus };
    // Kept alive while hidden, so that half-moved boundaries survive a look at another tab.
    this.adopt(vscode.window.createWebviewPanel(this.viewType, 'Total Sort', where, { retainContextWhenHidden: true }));
  }

  /** Takes over a new panel, or one that VS Code restored. False if there is one already. */
  adopt(view: vscode.WebviewPanel): boolean {
    if (this.view) {
      view.dispose();
      return false;
    }

    this.view = view;
    view.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    view.webview.options = { enableScripts: true, localResourceRoots: [] };
    pageFor(this.extensionUri).then((html) => {
      if (this.view === view) view.webview.html = html;
    }, showFailure);
    this.connect(view.webview);
    view.onDidDispose(() => {
      this.view = undefined;
      this.page = undefined;
    });
    return true;
  }

  showJob(job: JobView | undefined): void {
    this.job = job;
    this.page?.showJob(job ?? null);
    this.shown.fire(job);
  }

  showPreview(preview: Preview | undefined): void {
    this.preview = preview;
    this.page?.showPreview(preview ?? null);
  }

  showActivity(activity: Activity | undefined): void {
    this.activity = activity;
    this.page?.showActivity(activity ?? null);
  }

  showHistory(items: HistoryItem[], limitBytes: number): void {
    this.page?.showHistory(items, limitBytes);
  }

  showTab(tab: Tab): void {
    if (this.page) this.page.showTab(tab);
    else this.wantedTab = tab;
  }

  private connect(webview: vscode.Webview): void {
    const ready = (): unknown => {
      this.page = page;
      if (this.wantedTab) this.showTab(this.wantedTab);
      this.wantedTab = undefined;
      this.showActivity(this.activity);
      page.showJob(this.job ?? null);
      this.showPreview(this.preview);
      return this.actions.ready();
    };
    const functions = {
      ...checked(hostActions, { ...this.actions, ready }, showFailure),
      ...checked(hostQueries, this.queries, (error) => {
        // JSON leaves out the message of an `Error`, unless it is assigned.
        throw Object.assign(new Error(), { message: toFailure(error).message });
      }),
    };
    const page: PanelCalls = createBirpc<PanelCalls, typeof functions>(functions, {
      eventNames: Object.keys(panelCalls) as (keyof PanelCalls)[],
      on: (receive) => webview.onDidReceiveMessage(receive),
      post: (message) => void webview.postMessage(message),
    });
  }
}

/**
 * Nothing of a job is in the page's source, and the policy allows only our one script and style sheet. They are in the
 * page itself, because each file that a webview loads is a round trip through its service worker.
 */
async function pageFor(extensionUri: vscode.Uri): Promise<string> {
  const [style, script] = await Promise.all(
    ['webview.css', 'webview.js'].map((name) => readBundled(name, extensionUri)),
  );
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Total Sort</title>
    <style nonce="${nonce}">${style}</style>
  </head>
  <body><script nonce="${nonce}">${script}</script></body>
</html>`;
}
