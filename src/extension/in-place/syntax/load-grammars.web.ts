import { runBundle } from '../../../web/bundles';
import type * as Grammars from './grammars';

let grammars: typeof Grammars | undefined;

/** From the file that the desktop loads too, so that the package holds them once. */
export async function loadGrammars(): Promise<typeof Grammars> {
  return (grammars ??= (await runBundle('syntax-grammars.js')) as typeof Grammars);
}
