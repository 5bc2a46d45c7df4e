// The build makes this module one file of its own. A grammar's tables are unpacked only when it is first asked for.
import type { Parser } from '@lezer/common';

export { TreeFragment } from '@lezer/common';

const javascript = async (config: { dialect?: string; top?: string }): Promise<Parser> =>
  (await import('@lezer/javascript')).parser.configure(config);

export const GRAMMARS = {
  cpp: async () => (await import('@lezer/cpp')).parser,
  css: async () => (await import('@lezer/css')).parser,
  go: async () => (await import('@lezer/go')).parser,
  html: async () => (await import('@lezer/html')).parser.configure({ dialect: 'selfClosing' }),
  java: async () => (await import('@lezer/java')).parser,
  json: async () => (await import('@lezer/json')).parser,
  // JSON with comments or trailing commas is an expression of JavaScript.
  jsonc: () => javascript({ top: 'SingleExpression' }),
  jsx: () => javascript({ dialect: 'jsx' }),
  markdown: async () => {
    const { parser, GFM } = await import('@lezer/markdown');
    return parser.configure(GFM);
  },
  php: async () => (await import('@lezer/php')).parser,
  python: async () => (await import('@lezer/python')).parser,
  rust: async () => (await import('@lezer/rust')).parser,
  sass: async () => (await import('@lezer/sass')).parser.configure({ dialect: 'indented' }),
  scss: async () => (await import('@lezer/sass')).parser,
  ts: () => javascript({ dialect: 'ts' }),
  tsx: () => javascript({ dialect: 'ts jsx' }),
  xml: async () => (await import('@lezer/xml')).parser,
  yaml: async () => (await import('@lezer/yaml')).parser,
} satisfies Record<string, () => Promise<Parser>>;

export type GrammarName = keyof typeof GRAMMARS;
