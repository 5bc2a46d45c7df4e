import { unquote } from '../../text';
import {
  childrenOf,
  type Entry,
  type Facts,
  find,
  findAll,
  type Language,
  type ListRule,
  namesIn,
  textOf,
} from '../language';
import { argumentsIn, blank, FIRST, isJump, JUMP, parameter, SPREAD, switchCase, UNNUMBERED } from './common';
import { children, elementKey } from './markup';

const VARIABLE = /^(?:VariableName|JSXIdentifier)$/;
const FUNCTION = /^(?:FunctionDeclaration|FunctionExpression|ArrowFunction|MethodDeclaration)$/;
const SCOPE = /^(?:Block|ClassBody|ParamList|ArrowFunction|FunctionExpression|TypeParamList)$/;

const isSpread = ({ text }: Entry): boolean => /^\{?\s*\.\.\./.test(text);
const spread = (entry: Entry): Facts | undefined => (isSpread(entry) ? SPREAD : undefined);

function statement(entry: Entry): Facts {
  const { node, source, text } = entry;
  const module =
    textOf(node.getChild('String'), source) || /^(?:const|let|var)\b[^=]*=\s*require\((.*?)\)/.exec(text)?.[1];
  const defines = namesIn(entry, /^(?:Variable|Type)Definition$/, SCOPE);
  if (node.name === 'ExpressionStatement' && /^['"]use /.test(text)) return FIRST;
  if (/^import\s*['"]/.test(text)) return { noun: 'import', fixed: 'an import for its effects stays where it is' };
  if (module && /^(?:import|export\s*(?:type\s*)?[{*]|const|let|var)/.test(text)) {
    const noun = text.startsWith('export') ? 'export' : 'import';
    return { noun, kind: `${noun}s`, key: unquote(module), defines, uses: namesIn(entry, VARIABLE) };
  }
  if (isJump(entry)) return JUMP;

  const declared = node.name === 'ExportDeclaration' ? node.lastChild?.name : node.name;
  const key = defines.at(0);
  const usesLater = namesIn(entry, VARIABLE);
  if (declared === 'FunctionDeclaration') {
    // It is hoisted. Overloads have one name, and so keep their order.
    return { noun: 'function', key, usesLater, defines: [`${key}()`] };
  }
  if (/^(?:Interface|TypeAlias)Declaration$/.test(declared ?? '')) return { noun: 'type', key };
  const targets = findAll(entry.nodes, /^(?:Assignment|Postfix)Expression$/, FUNCTION).flatMap(
    ({ firstChild }) => firstChild ?? [],
  );
  const assigned = targets.map((target) => textOf(target, source));
  // A function that is passed to a call may run at once.
  const runsNow = findAll(entry.nodes, /^ArgList$/, FUNCTION).flatMap((list) =>
    namesIn({ ...entry, nodes: [list] }, VARIABLE),
  );
  return {
    key,
    defines: [...defines, ...assigned],
    uses: [...namesIn(entry, VARIABLE, FUNCTION), ...runsNow],
    usesLater,
  };
}

function member(entry: Entry): Facts {
  const { node, source } = entry;
  if (node.name === 'StaticBlock') return { fixed: 'a static block runs in its turn' };
  const name = childrenOf(node).find((child) => /PropertyDefinition$|^(?:String|Number|\[)$/.test(child.name));
  const key = unquote(name?.name === '[' ? textOf(name.nextSibling, source) : textOf(name, source));
  const used = (skipped?: RegExp): string[] => namesIn(entry, /PropertyName$/, skipped);
  if (node.name === 'MethodDeclaration') return { key, defines: [`${key}()`], usesLater: used() };
  // Fields are set in their order, and one that is given `this` may read any before it.
  const isValue = childrenOf(node).some((child) => FUNCTION.test(child.name));
  const sharesThis = !isValue && /\bthis\b(?!\s*\.)/.test(entry.text);
  return sharesThis
    ? { key, fixed: 'a field that passes on `this` may need those before it' }
    : { key, defines: [key], uses: isValue ? [] : used(), usesLater: used() };
}

function property(entry: Entry): Facts | undefined {
  if (isSpread(entry)) return SPREAD;
  const computed = entry.node.getChild('[');
  if (!computed) return undefined;
  return { key: unquote(textOf(computed.nextSibling, entry.source)) };
}

/** A default may use a name that was taken apart before it. */
function patternProperty(entry: Entry): Facts {
  return spread(entry) ?? { defines: namesIn(entry, /^VariableDefinition$/), uses: namesIn(entry, VARIABLE) };
}

function element(entry: Entry, index: number, all: Entry[]): Facts | undefined {
  const gap = entry.source.slice(index === 0 ? entry.parent.from : all[index - 1].end, entry.start);
  return spread(entry) ?? (/^\s*[[,]\s*,/.test(gap) ? { ask: 'this array has holes' } : undefined);
}

const NAME = /^(?:PropertyDefinition|PropertyName|VariableDefinition|VariableName|String|Number)$/;

const lists: ListRule[] = [
  { node: 'Script Block', noun: 'statement', statements: true, facts: statement },
  { node: 'ObjectExpression', noun: 'property', separator: ',', name: NAME, pairs: true, facts: property },
  { node: 'ObjectPattern', noun: 'property', separator: ',', name: NAME, facts: patternProperty },
  { node: 'ArrayExpression', noun: 'element', separator: ',', facts: element },
  { node: 'ImportGroup ExportGroup', noun: 'name', separator: ',', name: NAME },
  { node: 'ClassBody', noun: 'member', facts: member },
  {
    node: 'ObjectType',
    noun: 'member',
    terminators: ';,',
    name: NAME,
    pairs: true,
    // Overloads are tried in their order, also those with no name.
    facts: ({ text }) => (/^(?:new\s*)?[(<]/.test(text) ? { key: '', defines: ['()'] } : undefined),
  },
  {
    node: 'EnumBody',
    noun: 'member',
    separator: ',',
    name: NAME,
    pairs: true,
    facts: (entry) => (entry.nodes.length < 2 ? UNNUMBERED : { uses: namesIn(entry, /^(?:Variable|Property)Name$/) }),
  },
  { node: 'UnionType', noun: 'type', separator: '|' },
  { node: 'IntersectionType', noun: 'type', separator: '&' },
  {
    node: 'SwitchBody',
    noun: 'case',
    heads: /^(?:Case|Default)Label$/,
    facts: (entry, index, all) => {
      const isChain = /^\(\s*(?:true|false)\s*\)$/.test(textOf(entry.parent.prevSibling, entry.source));
      return { ...switchCase(entry, index, all), ...(isChain && { ask: 'the first case that holds is taken' }) };
    },
  },
  {
    node: 'SwitchBody',
    noun: 'statement',
    statements: true,
    only: /(?:Statement|Declaration)$|^Block$/,
    facts: statement,
  },
  {
    node: 'JSXOpenTag JSXSelfClosingTag',
    noun: 'attribute',
    only: /^JSX(?:Spread)?Attribute$/,
    name: /^JSX(?:Identifier|NamespacedName)$/,
    pairs: true,
    facts: spread,
  },
  {
    ...children('JSXElement', /^JSX(?:Element|Escape)$/),
    facts: ({ node, text, source }) =>
      /^\{\s*\/\*[^]*\*\/\s*\}$/.test(text)
        ? { fixed: 'a comment among elements stays where it is' }
        : { key: elementKey(textOf(find([node], /^JSXIdentifier$/), source), text) },
  },
  argumentsIn('ArgList', 'argument', spread),
  argumentsIn('ParamList', 'parameter', parameter),
  argumentsIn('ArrayPattern TupleType', 'element', spread),
];

/** The grammar wants an expression between the braces of a comment in JSX. */
const JSX_COMMENT = /(?<=(?:[^=]>|^)[ \t]*\{\s*)\/\*(?:[^*]|\*(?!\/))*\*\/(?=\s*\})/gm;

const mask = (text: string): string =>
  /\{\s*\/\*/.test(text) ? text.replace(JSX_COMMENT, (comment) => `0${blank(comment.slice(1))}`) : text;
const prose = /^(?:String|TemplateString|JSXText|JSXAttributeValue)$/;

export const javascript: Language = { grammars: ['jsx', 'tsx'], lists, prose, mask };
export const typescript: Language = { grammars: ['ts'], lists, prose };
export const tsx: Language = { grammars: ['tsx'], lists, prose, mask };
