import type { VNode } from 'preact';
import type { Activity } from '../../protocol';
import { host } from '../host';
import { formatShare } from '../model/words';
import { Button, Notice, Quoting } from '../widgets/controls';
import { IconButton } from '../widgets/icon';

type Running = Extract<Activity, { state: 'running' }>;
type Failed = Extract<Activity, { state: 'failed' }>;

const SORT_PHASES = { read: 'Read', map: 'Map', partition: 'Partition', merge: 'Merge', commit: 'Commit' };
const SURVEY_PHASES = { survey: 'Counting records' };

export function ActivityBanner({ activity }: { activity: Activity }): VNode {
  return activity.state === 'running' ? <Progress {...activity} /> : <Failure {...activity} />;
}

function Progress({ title, phase, fraction, summary }: Running): VNode {
  return (
    <section class="banner" aria-label="Progress">
      <div class="row">
        <ol class="phases">
          {Object.entries(phase === 'survey' ? SURVEY_PHASES : SORT_PHASES).map(([each, name]) => (
            <li aria-current={each === phase ? 'step' : undefined}>{name}</li>
          ))}
        </ol>
        <span class="muted">{fraction !== undefined && formatShare(fraction)}</span>
        <Button onClick={() => host.cancel()}>Cancel</Button>
      </div>
      <progress aria-label={title} value={fraction ?? 0} />
      {summary && (
        <p class="muted">
          <Quoting text={summary} />
        </p>
      )}
    </section>
  );
}

function Failure({ title, cancelled, message, hasPlace, choices }: Failed): VNode {
  return (
    <section class={cancelled ? 'banner' : 'banner failed'} aria-label="Failure">
      <IconButton icon="close" label="Dismiss" onClick={() => host.dismiss()} />
      <Notice icon={cancelled ? 'info' : 'error'}>
        <strong>{title}</strong>
        <p>{message}</p>
        <div class="buttons">
          {choices.map((label, choice) => (
            <Button look={choice === 0 ? 'primary' : 'secondary'} onClick={() => host.retry(choice)}>
              {label}
            </Button>
          ))}
          {hasPlace && <Button onClick={() => host.revealFailure()}>Show in the Input</Button>}
        </div>
      </Notice>
    </section>
  );
}
