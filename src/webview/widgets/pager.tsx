import type { VNode } from 'preact';
import { formatCount } from '../model/words';
import { IconButton } from './icon';

export const PAGE_SIZE = 50;

/** Where the page that holds an item starts. */
export const pageStart = (item: number): number => item - (item % PAGE_SIZE);

/** Turns the pages of a list that is too long to show at once. */
export function Pager(props: {
  of: string;
  count: number;
  from: number;
  onTurn: (from: number) => void;
}): VNode | null {
  const { count, from, onTurn } = props;
  if (count <= PAGE_SIZE) return null;
  const to = Math.min(count, from + PAGE_SIZE);
  const last = pageStart(count - 1);
  // Both buttons wrap around, which puts the last page one press away.
  return (
    <div class="pager">
      <IconButton
        icon="previous"
        label={`Previous ${props.of}`}
        onClick={() => onTurn(from > 0 ? from - PAGE_SIZE : last)}
      />
      <span aria-live="polite">
        {formatCount(from + 1)}–{formatCount(to)} of {formatCount(count)}
      </span>
      <IconButton icon="next" label={`Next ${props.of}`} onClick={() => onTurn(from < last ? to : 0)} />
    </div>
  );
}
