import { pathToFileURL } from 'node:url';

/** Loaded apart, because the bundles that run from a code cache cannot call `import()` themselves. */
export function importFile(file: string): Promise<unknown> {
  return import(pathToFileURL(file).href);
}
