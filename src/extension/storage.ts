// The extension's own files, by path. In a browser, storage.web.ts takes this file's place.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type * as vscode from 'vscode';
import type { Output } from '../engine';

/** Tells this window's unfinished files from those of others. */
export const OWNER = process.pid;

/** The path of the extension's storage. The other functions work only after this one. */
export function openStorage(folder: vscode.Uri): string {
  return folder.fsPath;
}

/** The URI by which an editor opens a file. Undefined for a file on disk. */
export const locationOf: (file: string) => vscode.Uri | undefined = () => undefined;

/** Whether the window that began something may still be at work on it. */
export const isAtWork: (owner: number, beganAt: number) => boolean = (owner) => {
  try {
    return process.kill(owner, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
};

export async function makeFolder(dir: string): Promise<void> {
  await fs.mkdir(dir, { recursive: true, mode: 0o700 });
}

export function namesIn(dir: string): Promise<string[]> {
  return fs.readdir(dir);
}

export function readText(file: string): Promise<string> {
  return fs.readFile(file, 'utf8');
}

export function writeText(file: string, text: string): Promise<void> {
  return fs.writeFile(file, text);
}

export function rename(from: string, to: string): Promise<void> {
  return fs.rename(from, to);
}

/** A file or a folder, if it is there. */
export function remove(name: string): Promise<void> {
  return fs.rm(name, { recursive: true, force: true, maxRetries: 3 });
}

/** Undefined if nothing is there. */
export async function sizeOfFile(file: string): Promise<number | undefined> {
  return (await fs.stat(file).catch(() => undefined))?.size;
}

export async function sizeOfFolder(dir: string): Promise<number> {
  const names = await fs.readdir(dir, { recursive: true });
  const statuses = await Promise.all(names.map((name) => fs.lstat(path.join(dir, name))));
  return statuses.reduce((sum, status) => sum + (status.isFile() ? status.size : 0), 0);
}

/** Opens the file only once it is read from. */
export async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(file, { highWaterMark: 2 ** 20 });
}

export async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** Lets the engine read a folder in the extension host, until `release`. One on disk needs nothing for that. */
export const hold: (dir: string) => Promise<void> = () => Promise.resolve();
export const release: (dir: string) => void = () => {};

/** A process that was killed could not remove what it had staged. */
export async function sweepStaged(output: Output): Promise<void> {
  (await import('../node/staging/stage')).sweepStaged(output);
}
