import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useSize } from '../hooks';

const ROW_HEIGHT = 20;
/** Browsers lose precision in taller elements. Past this height, one pixel of scrolling stands for several. */
const MAX_HEIGHT = 4_000_000;

/** The selected row, or with `isUnmarked` just a place in the list. */
export interface Cursor {
  row: number;
  isUnmarked?: boolean;
}

interface Props {
  label: string;
  count: number;
  /** It is scrolled into view whenever this object changes. */
  cursor?: Cursor;
  onCursor: (cursor: Cursor) => void;
  /** The rows in view: from, and up to but not including. */
  onRange?: (from: number, to: number) => void;
  renderRow: (row: number) => ComponentChildren;
}

/** A list box of any length, which renders only the rows in view. */
export function VirtualList({ label, count, cursor, onCursor, onRange, renderRow }: Props): VNode {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [wantedOffset, setOffset] = useState(0);

  // `offset` is the truth, in pixels of the list at its full height. The scroll bar only mirrors it.
  const maxOffset = Math.max(0, count * ROW_HEIGHT - height);
  const clamp = (pixels: number): number => Math.max(0, Math.min(maxOffset, pixels));
  const offset = clamp(wantedOffset);
  const maxScroll = Math.min(maxOffset, MAX_HEIGHT);
  const scroll = maxOffset && (offset / maxOffset) * maxScroll;
  const from = Math.floor(offset / ROW_HEIGHT);
  const to = Math.min(count, Math.ceil((offset + height) / ROW_HEIGHT));

  useLayoutEffect(() => {
    if (box.current && Math.abs(box.current.scrollTop - scroll) >= 1) box.current.scrollTop = scroll;
  });
  useEffect(() => onRange?.(from, to), [from, to]);
  useLayoutEffect(() => {
    if (!cursor || height === 0) return;
    const top = cursor.row * ROW_HEIGHT;
    const isNear = top > offset - 2 * ROW_HEIGHT && top < offset + height + ROW_HEIGHT;
    const justInView = Math.max(Math.min(offset, top), top + ROW_HEIGHT - height);
    setOffset(clamp(isNear ? justInView : (cursor.row - Math.floor(height / ROW_HEIGHT / 3)) * ROW_HEIGHT));
  }, [cursor, height > 0]);

  function onKeyDown(event: KeyboardEvent): void {
    const move = rowsMovedBy(event.key, Math.max(1, to - from - 2));
    if (move === undefined || count === 0) return;
    event.preventDefault();
    onCursor({ row: Math.max(0, Math.min(count - 1, (cursor?.row ?? from - 1) + move)) });
  }

  return (
    <div
      ref={box}
      class="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={cursor && cursor.row >= from && cursor.row < to ? `${id}-${cursor.row}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop } }) => {
        if (Math.abs(scrollTop - scroll) < 1) return;
        setOffset(scrollTop > maxScroll - 1 ? maxOffset : (scrollTop / maxScroll) * maxOffset);
      }}
      onWheel={(event) => {
        if (maxOffset === maxScroll || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
        event.preventDefault();
        setOffset((pixels) => clamp(clamp(pixels) + event.deltaY));
      }}
    >
      <div class="list-extent" style={{ height: `${maxScroll + height}px` }}>
        <div class="list-window" style={{ height: `${height}px` }}>
          <div style={{ marginTop: `${-(offset % ROW_HEIGHT)}px` }}>
            {Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i).map((row) => (
              <div
                key={row}
                id={`${id}-${row}`}
                class="list-row"
                role="option"
                aria-selected={row === cursor?.row && !cursor.isUnmarked}
                aria-posinset={row + 1}
                aria-setsize={count}
                onClick={() => onCursor({ row })}
              >
                {renderRow(row)}
              </div>
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}

function rowsMovedBy(key: string, page: number): number | undefined {
  return { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[key];
}
