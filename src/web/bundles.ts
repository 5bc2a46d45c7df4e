// The files of dist/. A browser has no `require`, and only the extension host can read them.

type Reader = (name: string) => Promise<string>;

let reader: Reader;
const texts = new Map<string, Promise<string>>();

/** Each thread calls this first. */
export function useBundleReader(read: Reader): void {
  reader = read;
}

/** A file that could not be fetched is asked for again the next time. */
export function readBundle(name: string): Promise<string> {
  const text = texts.get(name) ?? reader(name);
  texts.set(name, text);
  text.catch(() => texts.delete(name));
  return text;
}

/** Runs a CommonJS bundle that requires nothing, and resolves to its exports. */
export async function runBundle(name: string): Promise<unknown> {
  const module = { exports: {} };
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- The text is the extension's own code.
  const run = new Function('module', 'exports', await readBundle(name)) as (...scope: object[]) => void;
  run(module, module.exports);
  return module.exports;
}
