import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes files into a folder that lasts as long as the test, and gives them as inputs. */
export function folderOf(contents: Record<string, string | Uint8Array>) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-input-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  const inputs = Object.entries(contents).map(([name, content]) => {
    fs.writeFileSync(path.join(dir, name), content);
    return { kind: 'file' as const, path: path.join(dir, name) };
  });
  return { dir, inputs };
}

export const files = (contents: Record<string, string | Uint8Array>) => folderOf(contents).inputs;
