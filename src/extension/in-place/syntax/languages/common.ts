// The reasons and rules that several languages share.
import type { SyntaxNode } from '@lezer/common';
import { childrenOf, type Entry, type Facts, type ListRule } from '../language';

export const SPREAD: Facts = { fixed: 'a spread stays where it is, and nothing moves past it' };
export const JUMP: Facts = { fixed: 'a statement that leaves the block stays where it is' };
export const UNNUMBERED: Facts = { ask: 'a member without a value is numbered by its place' };
export const FIRST_MATCH = 'a pattern that may match what another does stays where it is';
export const FIRST: Facts = { fixed: 'what must come first stays where it is' };

export const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

export function argumentsIn(node: string, noun = 'argument', facts?: ListRule['facts']): ListRule {
  return { node, noun, separator: ',', positional: `${noun}s go by their position`, facts };
}

/** A parameter with a default follows those without, and one for all the rest comes last. */
export function parameter({ text }: Entry): Facts {
  if (/^[*/]|\.\.\.|^&?(?:mut )?(?:self|cls|this)\b/.test(text)) return { fixed: 'this parameter has its own place' };
  return { kind: /=(?!>)|\?\s*:/.test(text) ? 'parameters with defaults' : undefined };
}

const LEAVES = /^(?:Break|Return|Throw|Continue|Goto|Yield)Statement$/;
const BLOCK = /^(?:Block|CompoundStatement|(?:Case|Default)Statement)$/;

function leaves(nodes: SyntaxNode[]): boolean {
  const last = nodes.findLast(({ name }) => /^[A-Z]/.test(name) && !name.endsWith('Comment'));
  if (!last) return false;
  if (last.name === 'SwitchRule' || LEAVES.test(last.name) || last.firstChild?.name === 'ThrowExpression') return true;
  return BLOCK.test(last.name) && leaves(childrenOf(last));
}

/** The case of a switch in the manner of C, which runs on into the next unless it leaves. */
export function switchCase(
  entry: Entry,
  index: number,
  all: Entry[],
  fallsThrough = (its: Entry) => !leaves(its.nodes),
): Facts {
  const label = /^case\b\s*(?:(["'`])(.*?)\1|((?:::|->\w|[^:\n])*?)\s*(?::(?!:)|->|$))/.exec(entry.text);
  if (!label) return { key: 'default', fixed: 'the default case stays where it is' };
  const key = (label[2] as string | undefined) ?? label[3];
  if (fallsThrough(entry) || (index > 0 && fallsThrough(all[index - 1]))) {
    return { key, fixed: 'a case that falls through stays where it is, and so does the next' };
  }
  const isConstant = label[1] !== undefined || /^(?:[-\w$.\\]|::|,\s*)+$/.test(key);
  return isConstant ? { key, defines: [key] } : { key, fixed: FIRST_MATCH };
}

export const isJump = ({ node }: Entry): boolean => LEAVES.test(node.name);
