import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that lasts for one test. Its name has a space and a non-ASCII letter, as users' folders do. */
export function sandbox(files: Record<string, string | Uint8Array> = {}) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sort tëst-')));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  const at = (name: string) => path.join(dir, name);
  const write = (name: string, content: string | Uint8Array) => {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    dir,
    at,
    write,
    read: (name: string) => fs.readFileSync(at(name), 'utf8'),
    list: (name = '.') => fs.readdirSync(at(name)).sort(),
    mode: (name: string) => fs.statSync(at(name)).mode & 0o777,
    /** The parts of an output folder, in order. */
    parts: (name: string) =>
      fs
        .readdirSync(at(name))
        .filter((file) => file.startsWith('part-'))
        .sort()
        .map((file) => fs.readFileSync(at(path.join(name, file)), 'utf8')),
  };
}

export type Sandbox = ReturnType<typeof sandbox>;

export const asLines = (records: readonly unknown[]) => records.map((record) => `${record}\n`).join('');

/** The numbers below `count`, out of order and in order. */
export function shuffledNumbers(count: number) {
  const numbers = Array.from({ length: count }, (_, i) => i);
  return { input: asLines(numbers.map((i) => (i * 7919 + 13) % count)), sorted: asLines(numbers) };
}

export const systemError = (code: string) => Object.assign(new Error(`${code}: injected`), { code });
