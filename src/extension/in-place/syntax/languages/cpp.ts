import { type Entry, type Facts, find, type Language, type ListRule, namesIn, textOf } from '../language';
import { argumentsIn, blank, isJump, JUMP, parameter, switchCase, UNNUMBERED } from './common';

const NAME = /^(?:Field|Type|Namespace)?Identifier$/;
const INSIDE =
  /^(?:CompoundStatement|ParameterList|InitializerList|ArgumentList|TemplateParameterList|FieldDeclarationList)$/;
const CONDITION: Facts = { fixed: 'nothing moves into or out of a preprocessor condition' };

/** Whether an entry opens, turns or closes a condition that goes on outside it. */
function cutsCondition({ text }: Entry): boolean {
  let depth = 0;
  for (const [, word] of text.matchAll(/^\s*#\s*(if|el|endif)/gm)) {
    if (word !== 'if' && depth === 0) return true;
    depth += word === 'if' ? 1 : word === 'endif' ? -1 : 0;
  }
  return depth > 0;
}

function declaration(entry: Entry): Facts {
  const { node, nodes, text, source } = entry;
  const included = /^#\s*(?:include|import)\s*[<"](.*?)[>"]/.exec(text)?.[1];
  if (included) return { noun: 'include', kind: 'includes', key: included };
  const macro = /^#\s*define\s+(\w+)/.exec(text)?.[1];
  if (macro) return { noun: 'macro', key: macro, defines: [macro], usesLater: text.match(/\w+/g) ?? [] };
  if (text.startsWith('#') || /^(?:AccessSpecifier|Labeled|Using|Namespace)/.test(node.name))
    return { fixed: 'what follows this line depends on it' };
  if (isJump(entry)) return JUMP;

  // A name must be declared before it is used, also inside a function.
  const declarator = find(nodes, /Declarator$/, INSIDE);
  const names = namesIn({ ...entry, nodes: declarator ? [declarator] : nodes }, NAME, INSIDE);
  const key = declarator
    ? (namesIn({ ...entry, nodes: [declarator] }, /^(?:Field)?Identifier$/, INSIDE).at(0) ?? names.at(0))
    : names.at(-1);
  const own = namesIn(entry, /^(?:Field)?Identifier$/, INSIDE);
  const types = /^(?:typedef|struct|class|union|enum|template)\b/.test(text)
    ? namesIn(entry, /^TypeIdentifier$/, INSIDE)
    : [];
  const assigned = node.firstChild?.name === 'AssignmentExpression' ? [textOf(node.firstChild.firstChild, source)] : [];
  const defines = node.name.endsWith('Statement') ? assigned : [...own, ...types];
  return { key: node.name.endsWith('Statement') ? undefined : key, defines, uses: text.match(/[A-Za-z_]\w*/g) ?? [] };
}

/** Data members are laid out and initialized in their order, and so are virtual functions. */
function member(entry: Entry): Facts {
  const facts = declaration(entry);
  if (facts.fixed) return facts;
  const declarator = find(entry.nodes, /^FunctionDeclarator$/, INSIDE);
  const isFunction = declarator && !declarator.getChild('ParenthesizedDeclarator');
  if (isFunction) return { ...facts, defines: /^virtual\b/.test(entry.text) ? ['the order of virtual functions'] : [] };
  return /^(?:typedef|enum|static)\b/.test(entry.text)
    ? facts
    : { ...facts, defines: [...(facts.defines ?? []), 'the layout'] };
}

const lists: ListRule[] = [
  {
    node: 'CompoundStatement',
    noun: 'case',
    when: ({ parent }) => parent?.name === 'SwitchStatement',
    heads: /^CaseStatement$/,
    facts: switchCase,
  },
  {
    node: 'Program CompoundStatement',
    noun: 'statement',
    statements: true,
    when: ({ parent }) => parent?.name !== 'SwitchStatement',
    facts: declaration,
  },
  { node: 'CaseStatement', noun: 'statement', statements: true, after: ':', facts: declaration },
  { node: 'FieldDeclarationList', noun: 'member', facts: member },
  {
    node: 'EnumeratorList',
    noun: 'member',
    separator: ',',
    name: /^Identifier$/,
    pairs: true,
    facts: (entry) => (entry.text.includes('=') ? { uses: namesIn(entry, /^Identifier$/) } : UNNUMBERED),
  },
  {
    node: 'InitializerList',
    noun: 'element',
    separator: ',',
    positional: ({ prevSibling }) =>
      prevSibling?.name === 'ArrayDeclarator' || prevSibling?.getChild('ArrayDeclarator')
        ? undefined
        : 'initializers go in the order of the members',
  },
  argumentsIn('ArgumentList'),
  argumentsIn('ParameterList', 'parameter', parameter),
];

/** With a macro before its name, a class would pass for a function. */
const CLASS_MACRO = /(?<=\b(?:class|struct) +)[A-Z][A-Z\d_]+(?= +\w+(?: +final)?\s*(?:\{|:(?!:)))/g;

/** The grammar does not end a directive at a CR. */
const mask = (text: string): string => text.replace(CLASS_MACRO, blank).replace(/(\\?)\r/g, ' $1');

export const cpp: Language = {
  grammars: ['cpp'],
  mask,
  prose: /String$/,
  lists: lists.map((rule) => ({
    ...rule,
    facts: (entry, index, all) => {
      const isCut = cutsCondition(entry) || (rule.separator !== undefined && /^\s*#/m.test(entry.text));
      return { ...rule.facts?.(entry, index, all), ...(isCut && CONDITION) };
    },
  })),
};
