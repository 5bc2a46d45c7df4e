import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Activity, HistoryItem, JobView, Preview, Tab } from '../protocol';
import { connect, host } from './host';
import { ActivityBanner } from './views/activity';
import { Heading } from './views/heading';
import { HistoryView } from './views/history';
import { MergeView } from './views/merge';
import { MergeLog } from './views/merge-log';
import { OutputView } from './views/output';
import { Partitions } from './views/partitions';
import { Summary } from './views/summary';
import { Button } from './widgets/controls';
import { TABS, Tabs } from './widgets/tabs';

interface State {
  /** How often the host has said which job to show. Each time, the views start afresh. */
  showing: number;
  tab: Tab;
  job?: JobView;
  activity?: Activity;
  preview?: Preview;
  items: HistoryItem[];
  limitBytes: number;
}

export function App(): VNode {
  const [state, setState] = useState<State>({ showing: 0, tab: 'overview', items: [], limitBytes: 0 });
  const update = (changes: Partial<State>): void => setState((old) => ({ ...old, ...changes }));
  const showTab = (tab: Tab): void => update({ tab });
  useLayoutEffect(() => {
    performance.mark('started');
    connect({
      showJob: (job) => setState((old) => ({ ...old, job: job ?? undefined, showing: old.showing + 1 })),
      showActivity: (activity) => update({ activity: activity ?? undefined }),
      showHistory: (items, limitBytes) => update({ items, limitBytes }),
      showPreview: (preview) => update({ preview: preview ?? undefined }),
      showTab,
    });
  }, []);

  const { job, activity, tab, showing } = state;
  // Another job replaces the views, and with them the control that had the focus.
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) document.getElementById(`tab-${tab}`)?.focus();
  }, [showing]);

  useLayoutEffect(() => {
    // For the browser's profiler, and for the benchmark.
    if (job) requestAnimationFrame(() => performance.mark('job shown'));
  }, [showing]);

  const welcome = showing > 0 && !activity && <Welcome />;
  return (
    <>
      <header>
        <Heading job={job} title={activity?.title} />
        <Tabs tab={tab} onChange={showTab} />
      </header>
      {activity && <ActivityBanner activity={activity} />}
      {TABS.map((each) => (
        <TabPanel tab={each} isShown={each === tab} key={each === 'history' ? each : `${each} ${showing}`}>
          {each === 'history' ? (
            <HistoryView
              items={state.items}
              limitBytes={state.limitBytes}
              current={job?.id}
              onPick={() => showTab('overview')}
            />
          ) : job ? (
            <JobTab
              tab={each}
              job={job}
              preview={state.preview?.job === job.id ? state.preview : undefined}
              showTab={showTab}
            />
          ) : (
            welcome
          )}
        </TabPanel>
      ))}
    </>
  );
}

/** Is built when it is first shown, and keeps its state from then on. */
function TabPanel({ tab, isShown, children }: { tab: Tab; isShown: boolean; children: VNode | false }): VNode {
  const wasShown = useRef(false);
  wasShown.current ||= isShown;
  return (
    <div id={`view-${tab}`} class="view" role="tabpanel" aria-labelledby={`tab-${tab}`} hidden={!isShown}>
      {wasShown.current && children}
    </div>
  );
}

/** Drawn again only for another job or preview, and not for each step of the progress bar. */
function JobTab({
  tab,
  job,
  preview,
  showTab,
}: {
  tab: Tab;
  job: JobView;
  preview?: Preview;
  showTab: (tab: Tab) => void;
}): VNode {
  return useMemo(() => {
    if (tab === 'merge') return <MergeView job={job} />;
    if (tab === 'output') return <OutputView job={job} />;
    return (
      <>
        <Summary job={job} showMerge={() => showTab('merge')} />
        <Partitions job={job} preview={preview} />
        {job.merged && <MergeLog job={job.id} part={0} />}
      </>
    );
  }, [job, preview]);
}

function Welcome(): VNode {
  return (
    <div class="welcome">
      <p>
        Select some text or open a file, and run <b>Total Sort Selection</b> or <b>Total Sort File</b>. Its partitions,
        its merge and its output appear here.
      </p>
      <Button look="primary" onClick={() => host.runSample()}>
        Run the Sample
      </Button>
      <Button onClick={() => host.runWordCount()}>Run the Word Count</Button>
      <Button onClick={() => host.openFolder()}>Open Output Folder…</Button>
    </div>
  );
}
