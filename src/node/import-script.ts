import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { realLocation } from './staging/places';

/** A module of loader hooks. It gives one file another text, and leaves its format and its imports to Node. */
const HOOKS = `
let edited;
export const initialize = (data) => void (edited = data);
export async function load(url, context, next) {
  const loaded = await next(url, context);
  return url === edited.url ? { ...loaded, source: edited.text } : loaded;
}`;

/** Runs a user's module, and resolves to its exports. With `text`, as an editor has it, and then only once in a process. */
export async function importScript(script: string, text?: string): Promise<unknown> {
  const url = pathToFileURL(realLocation(script)).href;
  if (text !== undefined) register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data: { url, text } });
  try {
    return await import(url);
  } catch (error) {
    // Node keeps the place of an ES module's syntax error to itself, and tells it only when it checks the text.
    if (
      error instanceof SyntaxError &&
      ![url, realLocation(script)].some((name) => error.stack?.includes(`${name}:`))
    ) {
      const input = text ?? fs.readFileSync(script);
      const { stderr } = spawnSync(process.execPath, ['--input-type=module', '--check'], { input, encoding: 'utf8' });
      const [, line] = /^\[stdin\]:(\d+)/m.exec(stderr ?? '') ?? [];
      if (line) error.stack = `${url}:${line}\n${error.stack}`;
    }
    throw error;
  }
}
