import * as vscode from 'vscode';

/** Each write takes several trips to the window and beyond, and a job may have 1,000 parts. */
const WRITES_AT_ONCE = 16;

/** Writes files through the editor. When it settles, also after a failure, no write is under way. */
export async function writeFiles(files: [uri: vscode.Uri, content: Uint8Array][]): Promise<void> {
  // The first goes alone, because it makes the folder.
  for (let from = 0, to = 1; from < files.length; from = to, to += WRITES_AT_ONCE) {
    const writes = files.slice(from, to).map(async ([uri, content]) => vscode.workspace.fs.writeFile(uri, content));
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }
}
