import { unquote } from '../../text';
import { childrenOf, type Entry, type Facts, findAll, type Language, namesIn, textOf } from '../language';
import { argumentsIn, FIRST, FIRST_MATCH, isJump, JUMP, parameter, SPREAD } from './common';

const VARIABLE = /^VariableName$/;
const spread = ({ text }: Entry): Facts | undefined => (text.startsWith('*') ? SPREAD : undefined);
const LITERALS = /^case\s+(?:(?:"[^"]*"|'[^']*'|-?\d+|\w+(?:\.\w+)+|None)\s*\|?\s*)+:/;

function importOf({ text }: Entry): Facts {
  if (/^from\s+__future__\b/.test(text)) return { ...FIRST, noun: 'import' };
  if (/\bimport\s*\*/.test(text)) return { noun: 'import', fixed: 'an import of `*` may overrule any name before it' };
  const [, module = '', names = ''] = /^(?:from\s+([\w.]+)\s+)?import\b([^]*)/.exec(text) ?? [];
  const bound = names
    .replace(/#.*|[()\\]/g, '')
    .split(',')
    .map((name) => name.trim().split(/\s+/).at(-1) ?? '');
  return {
    noun: 'import',
    kind: 'imports',
    key: module || names.trim().split(/[\s,]/)[0],
    defines: bound.filter(Boolean),
  };
}

function statement(entry: Entry, index: number): Facts {
  const { node, source, parent } = entry;
  if (node.name === 'ImportStatement') return importOf(entry);
  if (index === 0 && node.firstChild?.name === 'String' && !node.firstChild.nextSibling) return FIRST;
  if (isJump(entry) || node.name === 'RaiseStatement') return JUMP;

  const usesLater = namesIn(entry, VARIABLE);
  // A function's head is run with its definition, and its body only later.
  const bodies = findAll([node], /^FunctionDefinition$/).flatMap((its) => its.getChild('Body') ?? []);
  const isEager = ({ from }: { from: number }): boolean => !bodies.some((body) => body.from <= from && from < body.to);
  const uses = [
    ...new Set(
      findAll([node], VARIABLE)
        .filter(isEager)
        .map((name) => textOf(name, source)),
    ),
  ];
  const definition = node.name === 'DecoratedStatement' ? node.lastChild : node;
  if (definition?.name.endsWith('Definition')) {
    const key = textOf(definition.getChild('VariableName'), source);
    const noun = definition.name === 'ClassDefinition' ? 'class' : 'function';
    return { noun, key, defines: [key], uses: uses.filter((name) => name !== key), usesLater };
  }

  const targets = findAll([node], /^(?:Assign|Update)Statement$/).flatMap((assignment) => {
    const parts = childrenOf(assignment);
    const value = parts.findLastIndex(({ name }) => /^(?:Assign|Update)Op$/.test(name));
    return parts.slice(0, value < 0 ? 1 : value).filter(({ name }) => !/^(?:,|TypeDef|AssignOp)$/.test(name));
  });
  const isSimple = /^(?:Assign|Update|Expression)Statement$/.test(node.name);
  // What a loop, an `if` or a `try` defines is not looked into, so all of its names count.
  const defines = isSimple ? targets.flatMap((its) => textOf(its, source).split(/[\s,()]+/)).filter(Boolean) : uses;
  const head = source.slice(
    parent.parent?.parent?.name === 'DecoratedStatement' ? parent.parent.parent.from : (parent.parent?.from ?? 0),
    parent.from,
  );
  const isField = node.getChild('TypeDef') && /dataclass|NamedTuple|attr|define/.test(head);
  const ask = isField
    ? "these fields are the constructor's parameters"
    : /=\s*(?:enum\.)?auto\(\)/.test(entry.text)
      ? '`auto()` numbers a member by its place'
      : undefined;
  return { key: isSimple ? defines.at(0) : undefined, defines, uses, ask };
}

function pair({ nodes, text, source, start }: Entry): Facts {
  const colon = nodes.find(({ name }) => name === ':');
  if (!colon) return SPREAD;
  return { key: unquote(source.slice(start, colon.from)), value: unquote(text.slice(colon.to - start)) };
}

/** Keyword arguments may come in any order, but only after the others. */
function argument(entry: Entry): Facts | undefined {
  const key = /^(\w+)\s*=(?!=)/.exec(entry.text)?.[1];
  return key ? { key, kind: 'keyword arguments', value: unquote(entry.text.replace(/^.*?=/, '')) } : spread(entry);
}

export const python: Language = {
  grammars: ['python'],
  prose: /^(?:Format)?String$/,
  lists: [
    {
      node: 'Body',
      noun: 'member',
      after: ':',
      terminators: ';',
      when: ({ parent }) => parent?.name === 'ClassDefinition',
      facts: statement,
    },
    {
      node: 'Body',
      noun: 'statement',
      after: ':',
      terminators: ';',
      statements: true,
      when: ({ parent }) => parent?.name !== 'ClassDefinition',
      facts: statement,
    },
    { node: 'Script', noun: 'statement', statements: true, facts: statement },
    { node: 'ImportStatement', noun: 'name', after: 'import', separator: ',' },
    { node: 'DictionaryExpression', noun: 'key', separator: ',', pairs: true, facts: pair },
    { node: 'ArrayExpression SetExpression', noun: 'element', separator: ',', facts: spread },
    {
      ...argumentsIn('TupleExpression', 'element', spread),
      // A tuple of strings, such as `__all__`, is a list in all but name.
      positional: (node) =>
        childrenOf(node).every(({ name }) => /^(?:String|Comment|\W)$/.test(name))
          ? undefined
          : "a tuple's elements go by their position",
    },
    {
      node: 'ArgList',
      noun: 'argument',
      separator: ',',
      pairs: true,
      when: (node) => node.getChildren('AssignOp').length > 1,
      facts: (entry) => argument(entry) ?? { fixed: 'arguments without a keyword go by their position' },
    },
    {
      ...argumentsIn('ArgList', 'argument', argument),
      when: (node) => node.getChildren('AssignOp').length <= 1 && !node.getChild('for'),
    },
    argumentsIn('ParamList', 'parameter', parameter),
    {
      node: 'MatchBody',
      noun: 'case',
      after: ':',
      facts: ({ text }) =>
        LITERALS.test(text) ? { key: unquote(/^case(.*?):\s/.exec(text)?.[1] ?? text) } : { fixed: FIRST_MATCH },
    },
  ],
};
