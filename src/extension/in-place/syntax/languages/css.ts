import { unquote } from '../../text';
import { type Entry, type Facts, findAll, type Language, type ListRule, namesIn, textOf } from '../language';
import { argumentsIn } from './common';

const SIDES = ['top', 'right', 'bottom', 'left'];
const BORDER_PARTS = ['width', 'style', 'color'];
const CORNERS = ['top-left', 'top-right', 'bottom-right', 'bottom-left'];

/** What a property sets besides those whose names start with its own. `$1` is the pattern's first group. */
const ALSO_SETS: [RegExp, string[]][] = [
  [/^font$/, ['line-height']],
  [/^inset(?:-.*)?$/, SIDES],
  [/^(?:grid-)?gap$/, ['gap', 'row-gap', 'column-gap']],
  [/^grid-(row|column)-gap$/, ['$1-gap']],
  [/^place-(.*)$/, ['align-$1', 'justify-$1']],
  [/^flex-flow$/, ['flex-direction', 'flex-wrap']],
  [/^columns$/, ['column-width', 'column-count']],
  [/^grid-area$/, ['grid-row', 'grid-column']],
  [/^white-space$/, ['text-wrap']],
  [/^word-wrap$/, ['overflow-wrap']],
  [/^page-(break-.*)$/, ['$1']],
  [/^border-(width|style|color)$/, SIDES.map((side) => `border-${side}-$1`)],
  [/^border-(top|right|bottom|left)$/, BORDER_PARTS.map((part) => `border-$1-${part}`)],
  [/^border-(?:(?:start|end)-(?:start|end)-)?radius$/, CORNERS.map((corner) => `border-${corner}-radius`)],
  [/^border-(?:inline|block)\b.*$/, SIDES.flatMap((side) => BORDER_PARTS.map((part) => `border-${side}-${part}`))],
  [/^(.*(?:margin|padding))-inline\b.*$/, ['$1-left', '$1-right']],
  [/^(.*(?:margin|padding))-block\b.*$/, ['$1-top', '$1-bottom']],
  [/^(m..-|)inline-size$/, ['$1width']],
  [/^(m..-|)block-size$/, ['$1height']],
];
/** These only look like the parts of a shorthand. */
const NO_LONGHAND =
  /^(?:border-(?:.*radius|collapse|spacing)|flex-(?:direction|wrap|flow)|color-scheme|outline-offset|transform-.*|overflow-wrap|clip-path)$/;

/** A property defines what it sets, and uses each shorthand that could overrule that. */
function tiesOf(written: string): Required<Pick<Facts, 'defines' | 'uses'>> {
  if (/^(?:--|[$@])/.test(written)) return { defines: [written], uses: [] };
  const name = written.toLowerCase().replace(/^(?:-\w+-|[*_])/, '');
  const others = ALSO_SETS.flatMap(([pattern, set]) =>
    pattern.test(name) ? set.map((its) => name.replace(pattern, its)) : [],
  );
  const defines = [name, ...others];
  const shorthands = (longhand: string): string[] =>
    NO_LONGHAND.test(longhand) ? [] : Array.from(longhand.matchAll(/-/g), ({ index }) => longhand.slice(0, index));
  return { defines, uses: defines.flatMap(shorthands) };
}

const nameOf = (declaration: string): string => declaration.slice(0, declaration.indexOf(':')).trim();

function declarationOrRule(entry: Entry): Facts {
  const { node, text, source } = entry;
  const variables = namesIn(entry, /^SassVariableName$/);
  const closed = text.endsWith('}') && node.lastChild?.name === 'Block';
  if (node.name === 'Declaration') {
    const key = nameOf(text);
    if (key === 'all') return { key, fixed: '`all` overrules whatever comes before it' };
    const { defines, uses } = tiesOf(key);
    return {
      key,
      closed,
      kind: 'declarations',
      defines,
      uses: [...uses, ...variables],
      value: text.slice(text.indexOf(':') + 1).trim(),
    };
  }
  if (node.name !== 'RuleSet') return { closed, noun: 'rule', fixed: 'an at-rule stays where it is' };
  // Two rules that set one property may apply to one element, and then the later wins.
  const ties = findAll([node], /^Declaration$/).map((declaration) => tiesOf(nameOf(textOf(declaration, source))));
  const defines = [
    ...new Set(ties.flatMap((its) => its.defines)),
    ...(/@(?:include|extend|apply)/.test(text) ? ['a mixin'] : []),
  ];
  const key = text
    .slice(0, (node.lastChild?.from ?? node.to) - node.from)
    .replace(/\s+/g, ' ')
    .trim();
  return { key, closed, noun: 'rule', defines, uses: [...new Set(ties.flatMap((its) => its.uses)), ...variables] };
}

const isMap = ({ from, parent }: Entry['node'], source: string): boolean =>
  source[from - 1] === ' ' && parent?.name === 'CallExpression';

const block = { noun: 'declaration', terminators: ';', facts: declarationOrRule };

const lists: ListRule[] = [
  { node: 'StyleSheet', statements: true, ...block },
  { node: 'Block', outline: true, ...block },
  { node: 'RuleSet', noun: 'selector', separator: ',', before: 'Block' },
  {
    node: 'ArgList',
    noun: 'entry',
    separator: ',',
    when: isMap,
    facts: ({ text }) => ({ key: unquote(text.split(':')[0]) }),
  },
  { ...argumentsIn('ArgList'), when: (node, source) => !isMap(node, source) },
];

/** The grammar knows a map only if its keys are in quotes. So a map is made to look like a call: `f(a 1, b 2)`. */
const SASS_MAP = /^([ \t]*\$[\w-]+\s*:)((?:[^;{}]|#\{[^{}]*\})*;)/gm;
const maskMaps = (text: string): string =>
  text.replace(
    SASS_MAP,
    (_, name: string, map: string) => name + map.replace(/(?<=^|[:,])( *) \(/g, '$1f(').replace(/:(?!\/\/)/g, ' '),
  );

const mask = (text: string): string => text.replace(/@-\w+-keyframes/g, (rule) => '@keyframes'.padEnd(rule.length));

export const css: Language = { grammars: ['css', 'scss'], lists, mask };
export const scss: Language = { grammars: ['scss', 'css'], lists, mask: (text) => maskMaps(mask(text)) };
/** But for its mixins, Less is SCSS with `@` for `$`. */
const LESS_VARIABLE = /@(?!(?:media|import|supports|charset|font-face|keyframes|container|layer)\b(?![-:]))(?=\w)/g;
export const less: Language = { grammars: ['scss'], lists, mask: (text) => mask(text).replace(LESS_VARIABLE, '$') };
export const sass: Language = { grammars: ['sass'], lists };
