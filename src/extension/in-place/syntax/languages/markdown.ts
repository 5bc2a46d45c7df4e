import type { SyntaxNode } from '@lezer/common';
import { lineEnd } from '../../text';
import { childrenOf, type Entry, type Facts, findAll, type Language, type ListRule, textOf } from '../language';
import { blank } from './common';

const MARKUP = /(?:Mark|Marker|Title|Label|Comment)$|^(?:HTMLTag|Image|URL)$/;
const FRONT_MATTER = /^(---\r?\n)([^]*?\n)(?:---|\.\.\.)(?=\r?\n|$)/;

/** What a reader sees of a paragraph, a heading or a cell. */
function plainText(node: SyntaxNode | undefined, source: string): string {
  if (!node) return '';
  const hidden = findAll(childrenOf(node), MARKUP).filter(
    ({ name, parent }) => name !== 'URL' || parent?.name === 'Link',
  );
  let [text, at] = ['', node.from];
  for (const { from, to } of hidden) [text, at] = [text + source.slice(at, from), to];
  return (text + source.slice(at, node.to)).replace(/\s+/g, ' ').trim() || textOf(node, source).replace(/\s+/g, ' ');
}

/** An empty cell has no node, so the cells are counted by the bars between them. */
function cellsOf(row: SyntaxNode | null, source: string): string[] {
  const cells = [''];
  for (const child of row ? childrenOf(row) : []) {
    if (child.name === 'TableCell') cells[cells.length - 1] = plainText(child, source);
    else if (child.prevSibling && child.nextSibling) cells.push('');
  }
  return cells;
}

const headers = new WeakMap<SyntaxNode, string[]>();

function row({ node, parent, source }: Entry): Facts {
  const cells = cellsOf(node, source);
  const columns = headers.get(parent) ?? cellsOf(parent.firstChild, source);
  headers.set(parent, columns);
  const fields = columns.flatMap((name, at): [string, string][] => [
    [`${at + 1}`, cells[at] ?? ''],
    [name || `${at + 1}`, cells[at] ?? ''],
  ]);
  return { key: cells[0], fields };
}

function sections(level: number): ListRule {
  return {
    node: 'Document',
    noun: 'section',
    statements: true,
    outline: true,
    heads: new RegExp(`Heading${level}$`),
    stops: new RegExp(`Heading[0-${level - 1}]$`),
    facts: ({ node, source }) => ({ key: plainText(node, source) }),
  };
}

const entry = ({ node, source }: Entry): Facts => ({ key: plainText(childrenOf(node).at(1), source), fields: [] });

export const markdown: Language = {
  grammars: ['markdown'],
  holds: 'text',
  // The parser takes a CR for text, and knows no table whose line of dashes has blanks after it.
  mask: (text) =>
    text
      .replace(FRONT_MATTER, blank)
      .replaceAll('\r', ' ')
      .replace(/(?<=-:? *)\|( +)$/gm, '$1|'),
  prose: /^(?:Paragraph|Task|CodeText|CodeBlock|TableCell|HTMLBlock)$/,
  lists: [
    { node: 'BulletList OrderedList', noun: 'entry', only: /^ListItem$/, bullet: true, outline: true, facts: entry },
    { node: 'Table', noun: 'row', only: /^TableRow$/, facts: row },
    ...[1, 2, 3, 4, 5, 6].map(sections),
    { node: 'Document', noun: 'link', statements: true, only: /^LinkReference$/, name: /^LinkLabel$/, pairs: true },
  ],
  embedded(node, source) {
    const [, opening, matter] = (node.type.isTop && FRONT_MATTER.exec(source)) || [];
    if (opening && matter) return { language: 'yaml', span: [opening.length, opening.length + matter.length] };
    // Code inside a list or a quote is in pieces, between the margins of its lines.
    const code = node.name === 'FencedCode' && node.parent?.type.isTop ? node.getChild('CodeText') : null;
    const language = /^\w*/.exec(textOf(node.getChild('CodeInfo'), source))?.[0].toLowerCase() || 'plaintext';
    return code ? { language, span: [code.from, lineEnd(source, code.to - 1)] } : undefined;
  },
};
