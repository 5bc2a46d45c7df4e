import add from '@vscode/codicons/src/icons/add.svg' with { type: 'text' };
import chevronLeft from '@vscode/codicons/src/icons/chevron-left.svg' with { type: 'text' };
import chevronRight from '@vscode/codicons/src/icons/chevron-right.svg' with { type: 'text' };
import close from '@vscode/codicons/src/icons/close.svg' with { type: 'text' };
import debugPause from '@vscode/codicons/src/icons/debug-pause.svg' with { type: 'text' };
import debugReverseContinue from '@vscode/codicons/src/icons/debug-reverse-continue.svg' with { type: 'text' };
import error from '@vscode/codicons/src/icons/error.svg' with { type: 'text' };
import gitMerge from '@vscode/codicons/src/icons/git-merge.svg' with { type: 'text' };
import info from '@vscode/codicons/src/icons/info.svg' with { type: 'text' };
import pass from '@vscode/codicons/src/icons/pass.svg' with { type: 'text' };
import play from '@vscode/codicons/src/icons/play.svg' with { type: 'text' };
import refresh from '@vscode/codicons/src/icons/refresh.svg' with { type: 'text' };
import trash from '@vscode/codicons/src/icons/trash.svg' with { type: 'text' };
import warning from '@vscode/codicons/src/icons/warning.svg' with { type: 'text' };
import type { VNode } from 'preact';

const ICONS = {
  add,
  again: refresh,
  close,
  error,
  first: debugReverseContinue,
  info,
  merge: gitMerge,
  next: chevronRight,
  pass,
  pause: debugPause,
  play,
  previous: chevronLeft,
  trash,
  warning,
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  return <span class={`icon icon-${name}`} aria-hidden="true" dangerouslySetInnerHTML={{ __html: ICONS[name] }} />;
}

export function IconButton(props: {
  icon: IconName;
  label: string;
  disabled?: boolean;
  /** The next row's button then moves under the pointer, and must not take the second half of a double click. */
  removesRow?: boolean;
  onClick: () => void;
}): VNode {
  // Not `disabled`: a button that disables itself when pressed would throw the keyboard's focus out of the panel.
  return (
    <button
      type="button"
      class="icon-button"
      title={props.label}
      aria-label={props.label}
      aria-disabled={props.disabled}
      onClick={({ detail: clicks }) => props.disabled || (props.removesRow && clicks > 1) || props.onClick()}
    >
      <Icon name={props.icon} />
    </button>
  );
}
