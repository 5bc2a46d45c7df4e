// The extension's own files in a browser. A path is that of a URI in the storage that VS Code gives the extension.
import path from 'node:path';
import * as vscode from 'vscode';
import { type Output, SortError } from '../engine';
import { memoryFiles } from './platform.web';
import { writeFiles } from './write-files.web';

export type StoredFile = [path: string, content: Uint8Array];

/** One tab cannot ask whether another is still open, but no job of the size allowed here takes this long. */
const MAX_WORK_MS = 60 * 60 * 1000;

const { fs } = vscode.workspace;
let storage: vscode.Uri;

export const OWNER = crypto.getRandomValues(new Uint32Array(1))[0];

export function openStorage(folder: vscode.Uri): string {
  storage = folder;
  return folder.path;
}

export function locationOf(file: string): vscode.Uri {
  return storage.with({ path: file });
}

export function isAtWork(_: number, beganAt: number): boolean {
  return Date.now() - beganAt < MAX_WORK_MS;
}

export async function makeFolder(dir: string): Promise<void> {
  await fs.createDirectory(locationOf(dir));
}

export async function namesIn(dir: string): Promise<string[]> {
  return (await fs.readDirectory(locationOf(dir))).map(([name]) => name);
}

export async function readText(file: string): Promise<string> {
  return new TextDecoder().decode(await fs.readFile(locationOf(file)));
}

export function writeText(file: string, text: string): Promise<void> {
  return writeAll([[file, new TextEncoder().encode(text)]]);
}

export async function rename(from: string, to: string): Promise<void> {
  await fs.rename(locationOf(from), locationOf(to), { overwrite: true });
}

export async function remove(name: string): Promise<void> {
  try {
    await fs.delete(locationOf(name), { recursive: true });
  } catch (error) {
    if ((await sizeOfFile(name)) !== undefined) throw error;
  }
}

export async function sizeOfFile(file: string): Promise<number | undefined> {
  return (await fs.stat(locationOf(file)).then(undefined, () => undefined))?.size;
}

export async function sizeOfFolder(dir: string): Promise<number> {
  const sizes = await Promise.all((await filesAt(dir)).map(sizeOfFile));
  return sizes.reduce((sum: number, size = 0) => sum + size, 0);
}

export async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  yield await fs.readFile(locationOf(file));
}

export async function digestOf(file: string): Promise<string> {
  const content = new Uint8Array(await fs.readFile(locationOf(file)));
  return new Uint8Array(await crypto.subtle.digest('SHA-256', content)).join();
}

/** The engine reads without waiting, which here only memory allows. */
export async function hold(dir: string): Promise<void> {
  for (const [file, content] of await readAll(dir)) memoryFiles.put(file, content);
}

export function release(dir: string): void {
  memoryFiles.remove(dir);
}

/** A worker stages its output in its own memory, which goes with it. */
export const sweepStaged: (output: Output) => Promise<void> = () => Promise.resolve();

/** A file, or all the files in a folder. */
export async function readAll(name: string): Promise<StoredFile[]> {
  const read = async (file: string): Promise<StoredFile> => [file, await fs.readFile(locationOf(file))];
  return Promise.all((await filesAt(name)).map(read));
}

export async function writeAll(files: StoredFile[]): Promise<void> {
  try {
    await writeFiles(files.map(([file, content]) => [locationOf(file), content]));
  } catch (error) {
    const remedy = 'If its storage is full, run Total Sort: Clear History.';
    throw new SortError('disk', `The browser could not store the job (${String(error)}). ${remedy}`);
  }
}

async function filesAt(name: string, type?: vscode.FileType): Promise<string[]> {
  if (!((type ?? (await fs.stat(locationOf(name))).type) & vscode.FileType.Directory)) return [name];
  const entries = await fs.readDirectory(locationOf(name));
  return (await Promise.all(entries.map(([entry, kind]) => filesAt(path.join(name, entry), kind)))).flat();
}
