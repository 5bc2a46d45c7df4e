import fs from 'node:fs';
import path from 'node:path';

/** The names that `*` and `?` match, in order, for Windows, whose shells leave that to the program. With none, `name` itself. */
export function expandWildcards(name: string): string[] {
  const found = name.includes('://') ? [] : matches(name);
  return found.length > 0 ? found : [name];
}

function matches(name: string): string[] {
  // The `?` of a root such as `\\?\C:\` is no wildcard.
  if (!/[*?]/.test(name.slice(path.parse(name).root.length))) return fs.existsSync(name) ? [name] : [];
  const glob = path.basename(name);
  const source = glob.replace(/[^\w]/gu, (mark) =>
    mark === '*' ? '.*' : mark === '?' ? '.' : `\\u{${mark.codePointAt(0)!.toString(16)}}`,
  );
  const pattern = new RegExp(`^${glob.startsWith('.') ? '' : '(?!\\.)'}${source}$`, 'iu');
  return matches(path.dirname(name)).flatMap((folder) =>
    entriesOf(folder)
      .filter((entry) => pattern.test(entry))
      .map((entry) => path.join(folder, entry)),
  );
}

function entriesOf(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    // A file, or a folder that may not be listed, holds no match.
    return [];
  }
}
