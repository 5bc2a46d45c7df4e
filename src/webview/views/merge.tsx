import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type MergeReport, sizeInBytes } from '../../engine';
import type { Changes, JobView, ReportView } from '../../protocol';
import { useQuery } from '../hooks';
import { host } from '../host';
import { reasonFor, titleOf } from '../model/reasons';
import { Form, Notice, NumberField, PartPicker, TextField } from '../widgets/controls';
import { PAGE_SIZE, Pager, pageStart } from '../widgets/pager';
import { FlowDiagram } from './flow-diagram';
import { MergeLog } from './merge-log';
import { QueuePlayer } from './queue-player';

/** The part that was chosen last. It stays chosen when the same input is sorted again. */
let lastChosen = { title: '', part: 0 };

/** One partition's merge: its diagram, its steps and its queue, beside the job's log. All share the chosen step. */
export function MergeView({ job }: { job: JobView }): VNode {
  const { id, title, report, parts } = job;
  const isKept = lastChosen.title === title && lastChosen.part < parts.length;
  const [chosen, choose] = useState<{ part: number; step?: number }>({ part: isKept ? lastChosen.part : 0 });
  useEffect(() => void (lastChosen = { title, part: chosen.part }), [chosen]);
  if (!report) return <Notice icon="info">This folder has no report, so nothing is known of its merge.</Notice>;
  const log = <MergeLog job={id} {...chosen} onChoose={(part, step) => choose({ part, step })} />;
  if (!job.merged) {
    return (
      <>
        <Notice icon="info">
          {report.engine === 'spark'
            ? "Spark did this job's merge, so there are no steps to show."
            : 'These parts were cut anew by copying, so nothing was merged. Run Again here to sort, and see the merge.'}
        </Notice>
        {report.engine !== 'spark' && <Tuning id={id} options={report.options} />}
        {log}
      </>
    );
  }
  return (
    <>
      <div class="merge-controls">
        <PartPicker parts={parts} part={chosen.part} onChange={(part) => choose({ part })} />
        <Tuning id={id} options={report.options} />
      </div>
      <div class="merge">
        <Steps
          job={id}
          {...chosen}
          mergeFactor={Number(report.options.mergeFactor)}
          onChoose={(step) => choose({ ...chosen, step })}
        />
        {log}
      </div>
    </>
  );
}

function Tuning({ id, options }: { id: string; options: ReportView['options'] }): VNode {
  const [changes, setChanges] = useState<Pick<Changes, 'mergeFactor' | 'memory' | 'reduceBufferPercent'>>({});
  const { mergeFactor, reduceBufferPercent } = { ...options, ...changes };
  const set = (name: keyof typeof changes) => (value: unknown) => setChanges({ ...changes, [name]: value });
  return (
    <Form onSubmit={() => host.runAgain(id, { ...changes, ...(changes.memory === '' && { memory: null }) })}>
      <NumberField label="Merge factor" min={2} value={Number(mergeFactor)} onChange={set('mergeFactor')} />
      <TextField
        label="Memory"
        placeholder="auto"
        value={typeof changes.memory === 'string' ? changes.memory : spellSize(String(options.memory ?? ''))}
        onChange={set('memory')}
      />
      <NumberField
        label="Reduce buffer"
        min={0}
        max={1}
        step="any"
        value={Number(reduceBufferPercent)}
        onChange={set('reduceBufferPercent')}
      />
      <button class={Object.keys(changes).length > 0 ? 'primary' : 'secondary'}>Run Again</button>
    </Form>
  );
}

/** A report counts memory in bytes. This gives it the largest unit that fits. */
function spellSize(spelled: string): string {
  const size = sizeInBytes(spelled);
  if (Number.isNaN(size)) return '';
  const power = [3, 2, 1].find((each) => size >= 1024 ** each) ?? 0;
  return `${Number((size / 1024 ** power).toFixed(2))}${'bkmg'[power]}`;
}

interface StepsProps {
  job: string;
  part: number;
  step?: number;
  mergeFactor: number;
  onChoose: (step: number) => void;
}

function Steps(props: StepsProps): VNode {
  const { data: merge, error } = useQuery((job, part) => host.merge(job, part), props.job, props.part);
  if (!merge) return <div class="merge-steps">{error && <Notice icon="error">{error}</Notice>}</div>;
  const step = props.step ?? merge.steps.length - 1;
  const traced = merge.steps[step]?.trace ? step : merge.steps.findLastIndex(({ trace }) => trace);
  return (
    <div class="merge-steps">
      <FlowDiagram merge={merge} step={props.step} onChoose={props.onChoose} />
      <StepList {...props} merge={merge} />
      {traced >= 0 && <QueuePlayer key={`${props.part} ${traced}`} step={merge.steps[traced]} />}
    </div>
  );
}

function StepList({ merge, step, mergeFactor, onChoose }: StepsProps & { merge: MergeReport }): VNode {
  const from = pageStart(step ?? 0);
  return (
    <section aria-label="Steps">
      <ol class="steps">
        {merge.steps.slice(from, from + PAGE_SIZE).map((each, i) => (
          <li>
            <button aria-pressed={from + i === step} onClick={() => onChoose(from + i)}>
              <strong>{titleOf(each)}</strong>
              <span>{reasonFor(each, merge, mergeFactor)}</span>
            </button>
          </li>
        ))}
      </ol>
      <Pager of="steps" count={merge.steps.length} from={from} onTurn={onChoose} />
    </section>
  );
}
