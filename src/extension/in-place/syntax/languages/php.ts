import { unquote } from '../../text';
import { type Entry, type Facts, type Language, namesIn, textOf } from '../language';
import { argumentsIn, FIRST, FIRST_MATCH, isJump, JUMP, parameter, SPREAD, switchCase } from './common';

const NAME = /^(?:Name|VariableName)$/;
const spread = ({ text }: Entry): Facts | undefined => (text.startsWith('...') ? SPREAD : undefined);

function statement(entry: Entry): Facts {
  const { node, text, source } = entry;
  if (/^(?:TextInterpolation|Text|NamespaceDefinition|DeclareStatement)$/.test(node.name)) return FIRST;
  if (node.name === 'NamespaceUseDeclaration')
    return { noun: 'import', kind: 'imports', key: text.replace(/^use\s+(?:(?:function|const)\s+)?|;$/g, '') };
  if (isJump(entry)) return JUMP;
  const key = textOf(node.getChild('Name'), source);
  if (node.name === 'FunctionDefinition') return { noun: 'function', key };
  if (key && node.name.endsWith('Declaration'))
    return { key, defines: [key], uses: namesIn(entry, /^Name$/, /^Block$/) };
  const assigned = node.firstChild?.name === 'AssignmentExpression' ? [textOf(node.firstChild.firstChild, source)] : [];
  return { defines: assigned, uses: namesIn(entry, NAME) };
}

function member({ node, source }: Entry): Facts {
  const name = node.getChild('VariableDeclarator')?.firstChild ?? node.getChild('Name');
  return {
    key: textOf(name, source).replace('$', '') || undefined,
    kind: node.name === 'UseDeclaration' ? 'traits' : undefined,
  };
}

function element(entry: Entry): Facts | undefined {
  const { node, source } = entry;
  if (node.name !== 'Pair') return spread(entry) ?? { kind: 'elements without keys', defines: [] };
  return { key: unquote(textOf(node.firstChild, source)), value: unquote(textOf(node.lastChild, source)) };
}

const isTaken = (node: Entry['node']): boolean => {
  const array = node.name === 'ValueList' ? (node.parent ?? node) : node;
  return array.name === 'ListExpression' || array.nextSibling?.name === 'AssignOp' || array.prevSibling?.name === 'as';
};
const isSwitch = ({ parent }: Entry['node']): boolean => parent?.name === 'SwitchStatement';
const isArray = (node: Entry['node']): boolean => !node.getChild('ValueList');

export const php: Language = {
  grammars: ['php'],
  prose: /^(?:String|HeredocString|Text)$/,
  lists: [
    { node: 'Block', noun: 'case', when: isSwitch, heads: /^(?:Case|Default)Statement$/, facts: switchCase },
    { node: 'Template Block', noun: 'statement', statements: true, when: (node) => !isSwitch(node), facts: statement },
    { node: 'CaseStatement DefaultStatement', noun: 'statement', statements: true, after: ':', facts: statement },
    { node: 'DeclarationList EnumBody', noun: 'member', facts: member },
    { node: 'UseGroup', noun: 'name', separator: ',' },
    {
      node: 'ArrayExpression ValueList',
      noun: 'key',
      separator: ',',
      when: (node) => Boolean(node.getChild('Pair')),
      pairs: true,
      facts: element,
    },
    {
      node: 'ArrayExpression ValueList',
      noun: 'element',
      separator: ',',
      when: (node) => isArray(node) && !node.getChild('Pair'),
      positional: (node) => (isTaken(node) ? 'these variables take their values by position' : undefined),
      facts: spread,
    },
    {
      node: 'MatchBlock',
      noun: 'arm',
      separator: ',',
      when: (node) => node.getChildren('MatchArm').length > 0,
      facts: ({ text }) => {
        const key = /^(?!default\b)((?:"[^"]*"|'[^']*'|[-\w\\]|::|,\s*)+)\s*=>/.exec(text)?.[1];
        return key ? { key: unquote(key) } : { fixed: FIRST_MATCH };
      },
    },
    argumentsIn(
      'ArgList',
      'argument',
      (entry) => spread(entry) ?? { kind: /^\w+\s*:(?!:)/.test(entry.text) ? 'named arguments' : undefined },
    ),
    argumentsIn('ParamList', 'parameter', parameter),
  ],
};
