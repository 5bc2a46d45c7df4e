import type { VNode } from 'preact';
import type { HistoryItem } from '../../protocol';
import { host } from '../host';
import { formatBytes } from '../model/words';
import { Button } from '../widgets/controls';
import { IconButton } from '../widgets/icon';

export function HistoryView(props: {
  items: HistoryItem[];
  limitBytes: number;
  current?: string;
  onPick: () => void;
}): VNode {
  const { items, limitBytes, current } = props;
  const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const used = items.reduce((sum, { bytes }) => sum + bytes, 0);
  return (
    <>
      <div class="buttons">
        <Button onClick={() => host.openFolder()}>Open Output Folder…</Button>
        <Button disabled={items.length === 0} onClick={() => host.clearHistory()}>
          Clear History
        </Button>
        <span class="muted">
          {formatBytes(used)} of {formatBytes(limitBytes)} used
        </span>
      </div>
      {items.length === 0 && <p class="muted">No jobs yet.</p>}
      <ul class="history" aria-label="Recent jobs">
        {items.map(({ id, title, detail, createdAt, canRun }) => (
          <li key={id} aria-current={id === current}>
            <button
              class="history-item"
              onClick={() => {
                host.actOn(id, 'show');
                props.onPick();
              }}
            >
              <span class="history-title">{title}</span>
              <span class="muted">{moment.format(createdAt)}</span>
              <span class="history-detail muted">{detail}</span>
            </button>
            {canRun && (
              <IconButton
                icon="again"
                label={`Run ${title} again`}
                onClick={() => {
                  host.runAgain(id, {});
                  props.onPick();
                }}
              />
            )}
            <IconButton
              removesRow
              icon="trash"
              label={`Remove ${title} from the history`}
              onClick={() => host.actOn(id, 'remove')}
            />
          </li>
        ))}
      </ul>
    </>
  );
}
