// Where the Save commands write in a browser: anywhere that the editor can. A place is a URI.
import * as vscode from 'vscode';
import { type Output, SortError, SUCCESS_FILE } from '../../../engine';
import { COMPRESSED } from '../../inputs';
import { folderOf } from '../../settings';
import { needsDesktop } from '../../web-limits';
import { writeFiles } from '../../write-files.web';
import { readStart } from '../history/open-job';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const { fs } = vscode.workspace;

export function placeOf(uri: vscode.Uri): string {
  return uri.toString();
}

export function nameOf(place: string): string {
  return vscode.workspace.asRelativePath(vscode.Uri.parse(place));
}

export function suggest(name: string): vscode.Uri {
  return vscode.Uri.joinPath(folderOf()?.uri ?? vscode.Uri.file('/'), name);
}

export async function folderFor(chosen: string, name: string): Promise<Output & { kind: 'parts' }> {
  const folder = vscode.Uri.parse(chosen);
  const exists = await fs.stat(folder).then(Boolean, () => false);
  const taken = exists ? (await fs.readDirectory(folder)).map(([entry]) => entry.toLowerCase()) : [];
  if (taken.length === 0) return { kind: 'parts', dir: chosen };
  let free = name;
  for (let attempt = 2; taken.includes(free.toLowerCase()); attempt++) free = `${name}-${attempt}`;
  return { kind: 'parts', dir: placeOf(vscode.Uri.joinPath(folder, free)) };
}

/** Nothing is written until all is read, so Cancel leaves nothing. A folder is complete once it has `_SUCCESS`. */
export const writeOutput: (
  output: Exclude<Output, { kind: 'stdout' }>,
  files: [name: string, chunks: Chunks][],
  job: { dir: string; sources: vscode.Uri[] },
) => Promise<void> = async (output, files) => {
  const place = output.kind === 'file' ? output.path : output.dir;
  if (output.kind === 'file' && COMPRESSED.test(place)) throw needsDesktop('Saving a compressed file');
  const target = vscode.Uri.parse(place);
  const contents: [vscode.Uri, Uint8Array][] = [];
  for (const [name, chunks] of files) {
    contents.push([output.kind === 'file' ? target : vscode.Uri.joinPath(target, name), await readStart(chunks)]);
  }
  try {
    await writeFiles(contents);
    if (output.kind === 'parts') await fs.writeFile(vscode.Uri.joinPath(target, SUCCESS_FILE), new Uint8Array());
  } catch (error) {
    throw new SortError('disk', `Cannot write ${nameOf(place)} (${String(error)}). Choose another place.`);
  }
};
