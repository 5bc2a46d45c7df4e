import type { SyntaxNode } from '@lezer/common';
import { unquote } from '../../text';
import { type Entry, type Facts, type Language, type ListRule, textOf } from '../language';

const withoutTags = (markup: string): string => unquote(markup.replace(/<!--[^]*?-->|<[^>]*>/g, ' '));

/** An element goes by its tag, and then by the attribute that names it, or else by its text or its other attributes. */
export function elementKey(tag: string, markup: string): string {
  const opening = /^<[^\s>/]*([^>]*)/.exec(markup)?.[1] ?? '';
  const name = /\s(?:[\w-]+:)?(?:name|id|key|include)=(["'])(.*?)\1/i.exec(opening)?.[2];
  return `${tag} ${name ?? (withoutTags(markup) || unquote(opening.replace(/[\w:-]+=|["'{}]|\/$/g, '')))}`.slice(
    0,
    1000,
  );
}

/** The elements inside another. Text between them stays, and they do not move past it. */
export function children(node: string, only: RegExp): ListRule {
  return { node, noun: 'element', only };
}

const tagOf = (element: SyntaxNode, source: string): string => textOf(element.firstChild?.getChild('TagName'), source);

function element({ node, text, source }: Entry): Facts {
  const tag = tagOf(node, source);
  const attributes = node.firstChild?.getChildren('Attribute') ?? [];
  const fields = [
    ...attributes.map((its): [string, string] => [
      textOf(its.firstChild, source),
      unquote(textOf(its.lastChild, source)),
    ]),
    ...node
      .getChildren('Element')
      .map((child, at): [string, string] => [
        /^t[dh]$/.test(tagOf(child, source)) ? `${at + 1}` : tagOf(child, source),
        withoutTags(textOf(child, source)),
      ]),
  ];
  return { key: elementKey(tag, text), fields };
}

function htmlElement(entry: Entry): Facts {
  const facts = element(entry);
  const tag = tagOf(entry.node, entry.source).toLowerCase();
  const isHeaderRow = tag === 'tr' && !/<td\b/i.test(entry.text);
  if (isHeaderRow || /^(?:head|body|caption|colgroup|thead|tbody|tfoot|legend|summary)$/.test(tag)) {
    return { ...facts, fixed: `<${tag}> has its own place` };
  }
  if (/^(?:script|style|source|dt|dd|td|th)$/.test(tag) || /^<link\b[^>]*stylesheet/i.test(entry.text)) {
    return { ...facts, ask: `<${tag}> takes its meaning from its place` };
  }
  return /^<[^>]*\sv-(?:if|else)/.test(entry.text) ? { ...facts, fixed: 'a condition stays with its branches' } : facts;
}

const attributes: ListRule = {
  node: 'OpenTag SelfClosingTag',
  noun: 'attribute',
  only: /^Attribute$/,
  name: /^AttributeName$/,
  pairs: true,
  facts: ({ text }) => (/^(?:\{\.\.\.|v-bind=)/.test(text) ? { fixed: 'a spread stays where it is' } : undefined),
};
const prose = /^(?:Text|AttributeValue|Cdata)$/;

export const xml: Language = {
  grammars: ['xml'],
  holds: 'data',
  prose,
  lists: [attributes, { ...children('Element', /^Element$/), facts: element }],
};

export const html: Language = {
  grammars: ['html'],
  holds: 'text',
  prose,
  lists: [attributes, { ...children('Element Document', /^Element$/), facts: htmlElement }],
  embedded(node, source) {
    if (node.name !== 'ScriptText' && node.name !== 'StyleText') return undefined;
    const written = /\b(?:lang|type)=["']?(?:\w+\/)?(?:ld\+)?(tsx?|json|importmap|s[ac]ss|less)\b/.exec(
      textOf(node.prevSibling, source),
    )?.[1];
    const language =
      written === 'importmap' ? 'json' : (written ?? (node.name === 'ScriptText' ? 'javascript' : 'css'));
    return { language, span: [node.from, node.to] };
  },
};
