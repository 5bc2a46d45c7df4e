import type * as Grammars from './grammars';

export function loadGrammars(): Promise<typeof Grammars> {
  return import('./grammars');
}
