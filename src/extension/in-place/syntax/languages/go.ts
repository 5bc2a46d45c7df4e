import type { SyntaxNode } from '@lezer/common';
import { type Entry, type Facts, type Language, namesIn, textOf } from '../language';
import { argumentsIn, FIRST, isJump, JUMP, parameter, switchCase } from './common';

const NAME = /^(?:DefName|FieldName|TypeName)$/;

function declaration({ node, source }: Entry): Facts {
  if (node.name === 'PackageClause') return FIRST;
  if (node.name === 'ImportDecl')
    return { noun: 'import', kind: 'imports', key: /"(.*?)"/.exec(textOf(node, source))?.[1] };
  if (!/^(?:Function|Method)Decl$/.test(node.name)) return {};
  const key = textOf(node.getChild('DefName') ?? node.getChild('FieldName'), source);
  return { noun: 'function', key, defines: [key] };
}

function statement(entry: Entry): Facts {
  if (isJump(entry) || entry.node.name === 'FallthroughStatement') return JUMP;
  const assigned = entry.node.name === 'Assignment' ? [textOf(entry.node.firstChild, entry.source)] : [];
  return {
    defines: [...namesIn(entry, /^DefName$/, /^(?:Block|Parameters)$/), ...assigned],
    uses: namesIn(entry, /^(?:Variable|Type)Name$/),
  };
}

function spec(entry: Entry): Facts {
  const { node, text, source } = entry;
  if (node.name === 'ImportSpec') return { noun: 'import', key: textOf(node.getChild('String'), source).slice(1, -1) };
  const isCounted = node.name === 'ConstSpec' && (!text.includes('=') || /\biota\b/.test(text));
  return isCounted ? { ask: 'these constants take their values from their places' } : statement(entry);
}

const isKeyed = (node: SyntaxNode): boolean => Boolean(node.getChild('Element')?.getChild('Key'));

export const go: Language = {
  grammars: ['go'],
  // The grammar does not end a statement at a line end after these words.
  mask: (text) => text.replace(/\b(?:true|false|nil|iota)\b/g, (word) => word.toUpperCase()),
  prose: /^String$/,
  lists: [
    { node: 'SourceFile', noun: 'declaration', terminators: ';', statements: true, name: NAME, facts: declaration },
    { node: 'Block', noun: 'statement', terminators: ';', statements: true, facts: statement },
    { node: 'SpecList', noun: 'declaration', terminators: ';', name: NAME, facts: spec },
    { node: 'StructBody InterfaceBody', noun: 'member', terminators: ';', name: NAME },
    { node: 'LiteralValue', noun: 'key', separator: ',', when: isKeyed, name: /^Key$/, pairs: true },
    {
      node: 'LiteralValue',
      noun: 'element',
      separator: ',',
      when: (node) => !isKeyed(node),
      positional: ({ prevSibling }) =>
        /^(?:Slice|Array)Type$/.test(prevSibling?.name ?? '') ? undefined : 'fields without names go by their position',
    },
    {
      node: 'SwitchBlock',
      noun: 'case',
      heads: /^Case$/,
      // An empty case does nothing here, and does not run on into the next.
      stops: /^Case$/,
      facts: (entry, index, all) => {
        const facts = switchCase(entry, index, all, ({ nodes }) => nodes.at(-1)?.name === 'FallthroughStatement');
        const head = entry.source.slice(entry.parent.parent?.from, entry.parent.from);
        return /^switch\s*$|;\s*$|\.\(type\)/.test(head)
          ? { ...facts, ask: 'the first case that holds is taken' }
          : facts;
      },
    },
    { node: 'SwitchBlock', noun: 'statement', statements: true, only: /^(?!Case$)[A-Z]/, facts: statement },
    { node: 'Case', noun: 'value', separator: ',', after: 'case', before: ':' },
    argumentsIn('Arguments', 'argument', ({ text }) =>
      text.endsWith('...') ? { fixed: 'a spread comes last' } : undefined,
    ),
    argumentsIn('Parameters', 'parameter', (entry) =>
      entry.node.getChild('DefName') || entry.nodes.length === 1 ? parameter(entry) : undefined,
    ),
  ],
};
