import type { VNode } from 'preact';

/** One of the engine's sentences, with what it puts in backquotes set as code. */
export function Quoting({ text }: { text: string }): VNode {
  return <span>{text.split(/`([^`]+)`/).map((piece, i) => (i % 2 === 1 ? <code>{piece}</code> : piece))}</span>;
}
