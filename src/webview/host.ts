import { createBirpc } from 'birpc';
import * as z from 'zod/mini';
import {
  checked,
  type HostActions,
  hostActions,
  type HostQueries,
  type LogView,
  type PanelCalls,
  panelCalls,
} from '../protocol';

// The content security policy forbids `eval`, and would report zod's probe for it.
z.config({ jitless: true });

const vscode = acquireVsCodeApi();
const functions = {};
/** The log of the job on show. Two views want it, and it may be megabytes. */
const logs = new Map<string, Promise<LogView>>();

/** The extension host. A query may wait as long as it takes to read through a part. */
export const host: HostActions & HostQueries = createBirpc<HostActions & HostQueries>(functions, {
  eventNames: Object.keys(hostActions) as (keyof HostActions)[],
  timeout: -1,
  on: (receive) => window.addEventListener('message', ({ data }) => receive(data)),
  post: (message) => vscode.postMessage(message),
});

export function logOf(job: string): Promise<LogView> {
  const log = logs.get(job) ?? host.log(job);
  logs.set(job, log);
  return log;
}

/** Starts the conversation with the extension host. */
export function connect(panel: PanelCalls): void {
  const showJob: PanelCalls['showJob'] = (job) => {
    logs.clear();
    // VS Code hands this state to the host when it restores the panel.
    if (job) vscode.setState({ job: job.id });
    panel.showJob(job);
  };
  Object.assign(functions, checked(panelCalls, { ...panel, showJob }, reportError));
  host.ready();
}
