import type { Report } from '../../engine';
import { baseName, documentOf, inputsOf, requireActiveUri } from '../inputs';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';
import { resolveOptions } from '../settings';

/** Sorts the files and folders that were named, or else the active tab's. */
export function sortFiles(
  results: Results,
  { uris: named, argument, interactive }: Invocation,
  title?: string,
): Promise<Report | undefined> {
  return results.attempt(async () => {
    const uris = named.length > 0 ? named : [requireActiveUri()];
    const [first] = uris;
    const { options, origins } = resolveOptions(documentOf(first) ?? first, argument);
    return results.run({
      title: title ?? (uris.length === 1 ? baseName(first) : `${baseName(first)} and ${uris.length - 1} more`),
      inputs: await inputsOf(uris),
      options,
      origins,
      sources: uris,
      open: 'first',
      interactive,
    });
  });
}
