import * as vscode from 'vscode';
import { toFailure } from '../engine';
import { backToInput, backToSelection } from './commands/repeat';
import { openSample, runSample } from './commands/samples';
import { sortFiles } from './commands/sort-files';
import { sortWorkspace } from './commands/sort-workspace';
import { failureMessage, showFailure } from './failure';
import type { Action } from './in-place/request';
import { type Invocation, readInvocation } from './invocation';
import { withoutLinks } from './plain-text';
import { Results } from './results/results';

type Command = (invocation: Invocation, ...args: unknown[]) => unknown;

function inPlace(action: Action & { unique?: boolean }): Command {
  return async (invocation) => (await import('./commands/sort-in-place')).sortInPlace(invocation, action);
}

export function activate(context: vscode.ExtensionContext): void {
  const results = new Results(context);
  const state = context.workspaceState;

  // The commands that need parts of the engine load when first used.
  const commands: Record<string, Command> = {
    sortSelection: async (invocation) =>
      (await import('./commands/sort-selection')).sortSelection(results, await backToSelection(results, invocation)),
    sortFile: async (invocation) => sortFiles(results, await backToInput(results, invocation)),
    sortWorkspace: (invocation) => sortWorkspace(results, state, invocation),
    sortInPlace: inPlace({}),
    sortDescending: inPlace({ order: 'descending' }),
    sortUnique: inPlace({ unique: true }),
    sortAllLevels: inPlace({ allLevels: true }),
    removeDuplicates: inPlace({ order: 'keep', unique: true }),
    reverse: inPlace({ order: 'reverse' }),
    shuffle: inPlace({ order: 'shuffle' }),
    sortBy: async (invocation) =>
      (await import('./commands/sort-by')).sortBy(results, state, await backToSelection(results, invocation)),
    configurePartitioner: async (invocation, sample) =>
      (await import('./commands/configure-partitioner')).configurePartitioner(results, context, invocation, sample),
    runOnSpark: async (invocation) =>
      (await import('./commands/run-on-spark')).runOnSpark(results, context, invocation),
    runSample: (invocation) => runSample(results, context, invocation),
    runWordCount: (invocation) => runSample(results, context, invocation, 'words'),
    openSample: (_, name) => openSample(context, name),
    newPartitionerScript: async (invocation, sample) =>
      (await import('./commands/new-script')).newPartitionerScript(results, context, invocation, sample),
    copyCommandLine: async () => (await results.session).copyCommandLine(),
    showPanel: async () => (await results.session).showPanel(),
    showHistory: async () => (await results.session).showHistory(),
    clearHistory: async (invocation) => (await results.session).clearHistory(invocation),
    openOutputFolder: async ({ uris }) => (await results.session).openOutputFolder(uris[0]),
    verifyOutput: async ({ uris }) => (await results.session).verifyOutput(uris[0]),
    exportBoundaries: async ({ uris }) => (await results.session).save('exportBoundaries', uris[0]),
    saveParts: async ({ uris }) => (await results.session).save('saveParts', uris[0]),
    saveAsOneFile: async ({ uris }) => (await results.session).save('saveAsOneFile', uris[0]),
  };

  context.subscriptions.push(
    results,
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`totalSort.${name}`, (...args: unknown[]) => execute(command, args)),
    ),
  );
}

/** VS Code waits a few seconds for this when it closes, which lets running jobs clean up. */
export async function deactivate(): Promise<void> {
  await (await import('./job/run')).cancelAll();
}

/** A user sees a failure as one message. A caller that passed options gets it as a rejection, with the engine's code. */
async function execute(command: Command, args: unknown[]): Promise<unknown> {
  const invocation = readInvocation(args);
  try {
    return await command(invocation, ...args);
  } catch (error) {
    const { code } = toFailure(error);
    if (!invocation.interactive && code !== 'cancelled') {
      throw Object.assign(new Error(withoutLinks(failureMessage(error))), { code });
    }
    void showFailure(error);
    return undefined;
  }
}
