import type { VNode } from 'preact';

const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13z';

/** Outlines on a 16-pixel grid, in the weight of VS Code's own icons. */
const OUTLINES = {
  pass: `${RING}M5 8.2l2 2 4-4.4`,
  info: `${RING}M8 7v4.5M8 4.6v1`,
  error: `${RING}M5.6 5.6l4.8 4.8M10.4 5.6l-4.8 4.8`,
  warning: 'M8 2l6.5 11.5h-13zM8 6v4M8 11.2v1',
  merge: 'M1.5 3.5H4L8.5 8 4 12.5H1.5M8.5 8h6M12 5.5L14.5 8 12 10.5',
  close: 'M4 4l8 8M12 4l-8 8',
  add: 'M8 3v10M3 8h10',
  again: 'M13.5 8a5.5 5.5 0 1 1-1.9-4.2L13.5 5.5M13.5 2v3.5H10',
  play: 'M4.5 2.5v11L13 8z',
  pause: 'M5.5 3v10M10.5 3v10',
  first: 'M4 3v10M12 3L7 8l5 5',
  previous: 'M10.5 3l-5 5 5 5',
  next: 'M5.5 3l5 5-5 5',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9M6.7 7v4.5M9.3 7v4.5',
};

export type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; label: string; disabled?: boolean; onClick: () => void }): VNode {
  // Not `disabled`: a button that disables itself when pressed would throw the keyboard's focus out of the panel.
  return (
    <button
      type="button"
      class="icon-button"
      title={props.label}
      aria-label={props.label}
      aria-disabled={props.disabled}
      onClick={() => props.disabled || props.onClick()}
    >
      <Icon name={props.icon} />
    </button>
  );
}
