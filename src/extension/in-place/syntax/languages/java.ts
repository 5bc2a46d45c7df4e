import { type Entry, type Facts, type Language, namesIn, textOf } from '../language';
import { argumentsIn, blank, FIRST, isJump, JUMP, parameter, switchCase, UNNUMBERED } from './common';

const NAME = /^Definition$/;
const defined = (entry: Entry): string[] =>
  namesIn(entry, NAME, /^(?:Block|FormalParameters|ClassBody|LambdaExpression)$/);

function declaration(entry: Entry): Facts {
  const { node, text } = entry;
  if (node.name === 'PackageDeclaration') return FIRST;
  if (node.name === 'ImportDeclaration') {
    const isStatic = /^import\s+static\b/.test(text);
    return {
      noun: 'import',
      kind: isStatic ? 'static imports' : 'imports',
      key: text.replace(/^import\s+(?:static\s+)?|;$/g, ''),
    };
  }
  if (/^(?:Block|StaticInitializer)$/.test(node.name)) return { fixed: 'an initializer runs in its turn' };
  const names = namesIn(entry, /^Identifier$/);
  // Fields are set in their order.
  if (/^(?:Field|Constant)Declaration$/.test(node.name)) return { defines: defined(entry), uses: names };
  return node.name === 'MethodDeclaration' ? { usesLater: names } : {};
}

function statement(entry: Entry): Facts {
  if (isJump(entry)) return JUMP;
  if (entry.node.name === 'ExplicitConstructorInvocation') return FIRST;
  const { firstChild } = entry.node;
  const assigned = firstChild?.name === 'AssignmentExpression' ? [textOf(firstChild.firstChild, entry.source)] : [];
  return { defines: [...defined(entry), ...assigned], uses: namesIn(entry, /^Identifier$/) };
}

export const java: Language = {
  grammars: ['java'],
  // The grammar takes the end of `A<B<C>>` for a shift, now and then.
  mask: (text) => text.replace(/(?<=\w)<[\w ,.?[\]]*>(?=>)/g, blank),
  prose: /^(?:StringLiteral|TextBlock)$/,
  lists: [
    { node: 'Program', noun: 'declaration', statements: true, name: NAME, facts: declaration },
    { node: 'ClassBody InterfaceBody AnnotationTypeBody', noun: 'member', name: NAME, facts: declaration },
    { node: 'EnumBodyDeclarations', noun: 'member', after: ';', name: NAME, facts: declaration },
    { node: 'Block ConstructorBody', noun: 'statement', statements: true, facts: statement },
    {
      node: 'EnumBody',
      noun: 'constant',
      separator: ',',
      before: 'EnumBodyDeclarations',
      name: NAME,
      facts: (entry) =>
        entry.node.getChild('ArgumentList')
          ? { defines: defined(entry), uses: namesIn(entry, /^Identifier$/) }
          : UNNUMBERED,
    },
    {
      node: 'SwitchBlock',
      noun: 'case',
      when: (node) => !node.getChild('SwitchRule'),
      heads: /^SwitchLabel$/,
      facts: switchCase,
    },
    { node: 'SwitchBlock', noun: 'case', only: /^SwitchRule$/, facts: switchCase },
    {
      node: 'SwitchBlock',
      noun: 'statement',
      statements: true,
      only: /(?:Statement|Declaration)$|^Block$/,
      facts: statement,
    },
    { node: 'ArrayInitializer ElementValueArrayInitializer', noun: 'element', separator: ',' },
    { node: 'AnnotationArgumentList', noun: 'argument', separator: ',', name: /^Identifier$/, pairs: true },
    { node: 'InterfaceTypeList', noun: 'type', separator: ',' },
    { node: 'Throws', noun: 'type', separator: ',', after: 'throws' },
    argumentsIn('ArgumentList'),
    argumentsIn('FormalParameters', 'parameter', parameter),
  ],
};
