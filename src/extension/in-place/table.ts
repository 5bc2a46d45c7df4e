import { type JobOptions, parseKeySpec, SortError } from '../../engine';
import { isPosition, previewColumns, readingOptions } from '../../engine/text';
import { platform } from '../platform';

/** A stretch of a document. `firstLine` counts from 1. */
export interface Passage {
  text: string;
  firstLine: number;
  wholeLines: boolean;
}

/** What a document's start says about rows that are selected further down. */
export interface Table {
  /** The title rows and the header, each with its line end. */
  preamble: string[];
  layout: JobOptions;
  /** A header, the file's ending or an option says so. Else the lines may be a list that only looks like a table. */
  isCertain: boolean;
}

/** Undefined unless the document that starts with `head` is a table. */
export async function readTable(name: string, head: string, options: JobOptions): Promise<Table | undefined> {
  const { format = 'auto' } = options;
  if (format !== 'auto' && format !== 'csv') return undefined;
  // A fault in the head is for the sort to report, if the selection holds it.
  const preview = await previewColumns([{ kind: 'text', name, text: head }], options, platform).catch(
    (error: unknown) => {
      if (!(error instanceof SortError)) throw error;
    },
  );
  if (preview?.reading.format !== 'csv') return undefined;

  const { delimiter, header, quote, comment } = readingOptions(preview.reading);
  // A preview pays no heed to keys, but one that names a column settles that there is a header.
  const namesColumn = options.keys?.some((key) => !isPosition(parseKeySpec(key).field));
  if (namesColumn && !header && options.header === undefined)
    return readTable(name, head, { ...options, header: true });
  const isDeclared = format === 'csv' || options.delimiter !== undefined || /\.[ct]sv$/i.test(name);
  return {
    preamble: head.split(/(?<=\n)/, preview.reading.preambleLines),
    layout: { format: 'csv', delimiter, header, quote, comment },
    isCertain: isDeclared || header === true,
  };
}

/** A passage behind the header that stands above it, so that its first row is not taken for one and keys find their columns. */
export function withHeader(passage: Passage, table: Table | undefined): Passage & { pinned?: JobOptions } {
  if (!table?.isCertain || passage.firstLine === 1) return passage;
  const lead = table.preamble.slice(0, passage.firstLine - 1);
  const firstLine = passage.firstLine - lead.length;
  return { ...passage, text: lead.join('') + passage.text, firstLine, pinned: table.layout };
}
