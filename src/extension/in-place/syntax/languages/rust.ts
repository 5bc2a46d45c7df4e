import type { SyntaxNode } from '@lezer/common';
import { type Entry, type Facts, type Language, namesIn, textOf } from '../language';
import { argumentsIn, FIRST, FIRST_MATCH, parameter, SPREAD, UNNUMBERED } from './common';

const NAME = /^(?:Bound|Type|Field)?Identifier$/;
/** A literal, or a variant with whatever it holds. */
const PATTERN = /^(?:"[^"]*"|'[^']*'|-?\d\w*|(?:\w+::)*[A-Z]\w*)/;

function item({ node, text, source }: Entry): Facts {
  const own = node.name === 'AttributeItem' ? (node.lastChild ?? node) : node;
  if (node.name === 'InnerAttribute') return FIRST;
  if (own.name === 'UseDeclaration')
    return {
      noun: 'import',
      kind: 'imports',
      key: textOf(own, source)
        .replace(/^[^]*?\buse\s+|;$/g, '')
        .replace(/\s+/g, ' '),
    };
  if (/^macro_rules!|#\[macro_use/m.test(text)) return { fixed: 'a macro is known only after its definition' };
  return own.name === 'FunctionItem' ? { noun: 'function' } : {};
}

function statement(entry: Entry, index: number, all: Entry[]): Facts {
  const { node, text, source } = entry;
  if (/^(?:return|break|continue)\b/.test(text) || (index === all.length - 1 && !text.endsWith(';'))) {
    return { fixed: "the block's value stays where it is" };
  }
  const assigned = node.firstChild?.name === 'AssignmentExpression' ? [textOf(node.firstChild.firstChild, source)] : [];
  const inStrings = Array.from(text.matchAll(/\{(\w+)[:}]/g), ([, name]) => name);
  return {
    ...item(entry),
    defines: [...namesIn(entry, /^BoundIdentifier$/, /^Block$/), ...assigned],
    uses: [...namesIn(entry, /^Identifier$/), ...inStrings],
  };
}

function arm({ node, text, source }: Entry): Facts {
  const closed = node.lastChild?.name === 'Block';
  const own = text.slice(text.startsWith('#') ? text.indexOf(']') + 1 : 0, text.indexOf('=>')).trim();
  const heads = own
    .replace(/\([^]*?\)+|\{[^]*?\}/g, '')
    .split('|')
    .map((one) => one.trim());
  const areDistinct =
    heads.every((head) => PATTERN.exec(head)?.[0] === head) && !textOf(node.getChild('Guard'), source);
  // Arms for one variant may overlap, and so keep their order.
  return areDistinct
    ? { closed, key: heads[0].replace(/["']/g, ''), defines: heads.map((head) => head.replace(/.*::/, '')) }
    : { closed, fixed: FIRST_MATCH };
}

/** The attributes of the item that a list is the body of. */
function attributesOf({ parent }: SyntaxNode, source: string): string {
  return parent?.parent?.name === 'AttributeItem' ? source.slice(parent.parent.from, parent.from) : '';
}

const isOrdered = ({ parent, source }: Entry): boolean => /\brepr\(|Ord\b/.test(attributesOf(parent, source));
const ORDERED: Facts = { ask: 'the layout or the derived order of this type follows the order of its parts' };

export const rust: Language = {
  grammars: ['rust'],
  decorators: /^Attribute$/,
  prose: /String$/,
  lists: [
    { node: 'SourceFile', noun: 'item', statements: true, name: NAME, facts: item },
    { node: 'DeclarationList', noun: 'item', name: NAME, facts: item },
    { node: 'Block', noun: 'statement', statements: true, facts: statement },
    { node: 'UseList', noun: 'name', separator: ',', facts: ({ text }) => (text === 'self' ? { key: '' } : undefined) },
    {
      node: 'FieldDeclarationList',
      noun: 'field',
      separator: ',',
      name: /^FieldIdentifier$/,
      facts: (entry) => (isOrdered(entry) ? ORDERED : undefined),
    },
    {
      node: 'FieldInitializerList',
      noun: 'field',
      separator: ',',
      name: NAME,
      pairs: true,
      facts: ({ text }) => (text.startsWith('..') ? SPREAD : undefined),
    },
    {
      node: 'EnumVariantList',
      noun: 'variant',
      separator: ',',
      name: NAME,
      // Only an enum whose variants hold nothing can be cast to its number.
      facts: (entry, _, all) =>
        entry.node.getChild('=')
          ? undefined
          : isOrdered(entry)
            ? ORDERED
            : all.every(({ text }) => !/[)}]$/.test(text))
              ? UNNUMBERED
              : undefined,
    },
    { node: 'MatchBlock', noun: 'arm', terminators: ',', facts: arm },
    { node: 'ArrayExpression BracketedTokens', noun: 'element', separator: ',' },
    {
      node: 'ParenthesizedTokens',
      noun: 'name',
      separator: ',',
      when: ({ parent }, source) => textOf(parent, source).startsWith('derive'),
    },
    argumentsIn('ArgList'),
    argumentsIn('TupleExpression', 'element'),
    argumentsIn('ParamList', 'parameter', parameter),
  ],
};
