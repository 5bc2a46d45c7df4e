import { type Entry, type Facts, type Language, namesIn, textOf } from '../language';
import { unquote } from '../../text';

export const json: Language = {
  grammars: ['json', 'jsonc'],
  holds: 'data',
  prose: /^String$/,
  lists: [
    {
      node: 'Object ObjectExpression',
      noun: 'key',
      separator: ',',
      name: /^(?:Property(?:Name|Definition)|String|Number)$/,
      pairs: true,
    },
    { node: 'Array ArrayExpression', noun: 'element', separator: ',' },
  ],
};

/** An alias must follow its anchor. */
function anchored(entry: Entry, ...defined: string[]): Facts {
  if (/[|>]\d?\+\d?\s*$/m.test(entry.text)) return { fixed: 'the blank lines after a block with `+` are part of it' };
  if (!/[&*]/.test(entry.text)) return { defines: defined };
  const anchors = (kind: RegExp): string[] => namesIn(entry, kind).map((name) => `&${name.slice(1)}`);
  return { defines: [...defined, ...anchors(/^Anchor$/)], uses: anchors(/^Alias$/) };
}

function pair(entry: Entry): Facts {
  const name = entry.node.getChild('Key');
  const key = unquote(textOf(name, entry.source).replace(/^(?:[&!]\S*\s+)+/, ''));
  if (key === '<<') return { key, fixed: 'a merge key stays where it is' };
  // Such an anchor may be the mapping's, if it stands on a line before the key.
  if (name?.firstChild?.name === 'Anchored' && textOf(name, entry.source).includes('\n'))
    return { key, fixed: 'this anchor stays where it is' };
  return { key, ...anchored(entry, key) };
}

export const yaml: Language = {
  grammars: ['yaml'],
  holds: 'data',
  decorators: /^[-?]$/,
  prose: /^(?:BlockLiteralContent|Literal|QuotedLiteral)$/,
  lists: [
    { node: 'BlockMapping', noun: 'key', name: /^Key$/, pairs: true, facts: pair },
    { node: 'FlowMapping', noun: 'key', separator: ',', name: /^Key$/, pairs: true, facts: pair },
    { node: 'BlockSequence', noun: 'entry', facts: (entry) => anchored(entry) },
    { node: 'FlowSequence', noun: 'entry', separator: ',', facts: (entry) => anchored(entry) },
  ],
};
