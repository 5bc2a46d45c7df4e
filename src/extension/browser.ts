// The entry point in a browser. The job's worker runs this same bundle, so nothing here may load `vscode` at once.
import type { ExtensionContext } from 'vscode';
import { useBundleReader } from '../web/bundles';
import type { Port } from './job/worker';

export async function activate(context: ExtensionContext): Promise<void> {
  const { commands, Uri, workspace } = await import('vscode');
  // `isWeb` alone would also hide commands where a browser shows a remote machine, on which they work.
  void commands.executeCommand('setContext', 'totalSort.inBrowser', true);
  useBundleReader(async (name) =>
    new TextDecoder().decode(await workspace.fs.readFile(Uri.joinPath(context.extensionUri, 'dist', name))),
  );
  (await import('./extension')).activate(context);
}

export async function deactivate(): Promise<void> {
  await (await import('./extension')).deactivate();
}

/** What a job's worker calls. */
export async function serveJob(port: Port): Promise<void> {
  (await import('./job/worker')).serveJob(port);
}
