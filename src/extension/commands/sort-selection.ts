import type { Report } from '../../engine';
import { editorOf } from '../document';
import { baseName } from '../inputs';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';
import { gatherSelection } from '../selection';
import { resolveOptions } from '../settings';
import { sortFiles } from './sort-files';

export function sortSelection(results: Results, invocation: Invocation): Promise<Report | undefined> {
  const editor = invocation.uris.length <= 1 ? editorOf(invocation.uris[0]) : undefined;
  if (!editor) return sortFiles(results, invocation);

  const { document } = editor;
  const selected = editor.selections.filter(({ isEmpty }) => !isEmpty).sort((a, b) => a.start.compareTo(b.start));
  const isSelection = selected.length > 0;
  return results.attempt(async () => {
    const { options, origins } = resolveOptions(document, invocation.argument);
    return results.run({
      title: isSelection ? `Selection in ${baseName(document.uri)}` : baseName(document.uri),
      ...(await gatherSelection(document, selected, options)),
      origins,
      sources: [document.uri],
      isSelection,
      open: 'whole',
      interactive: invocation.interactive,
    });
  });
}
