import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { MAX_PARTITIONS } from '../../engine/limits';
import { PARTITIONER_NAMES } from '../../engine/options';
import type { JobView, PlacedKey } from '../../protocol';
import { actOn, ask, runAgain, send } from '../host';
import { Distribution } from '../model/boundaries';
import { changesFor, hasRanges, type Partitioning, partitioningOf } from '../model/partitioning';
import { inputToKey } from '../model/words';
import { Button, Check, Choice, Notice, NumberField, TextField } from '../widgets/controls';
import { Chart } from './chart';
import { PartsTable } from './parts-table';

/** The chart and the table of parts, and the partitioning that the user drafts on them. */
export function Partitions({ job }: { job: JobView }): VNode {
  const { id, report, chart, parts } = job;
  const distribution = useMemo(
    () => (report && chart?.positions.length ? new Distribution(report, chart, parts) : undefined),
    [job],
  );
  const asRun = useMemo(() => partitioningOf(job), [job]);
  const [draft, setDraft] = useState(asRun);
  const [refusal, setRefusal] = useState<string>();
  /** A typed boundary that the host is still placing. It resolves to the draft with it, or to nothing if refused. */
  const placing = useRef<Promise<Partitioning | undefined>>(undefined);

  const isChanged = draft !== asRun;
  const estimates = isChanged && hasRanges(draft) ? distribution?.estimate(draft.boundaries) : undefined;

  function change(next: Partitioning): Partitioning {
    setRefusal(undefined);
    setDraft(next);
    return next;
  }

  function setBoundaries(boundaries: readonly PlacedKey[]): Partitioning {
    if (boundaries === draft.boundaries || boundaries.length >= MAX_PARTITIONS) return draft;
    return change({ ...draft, partitioner: 'range', partitions: boundaries.length + 1, boundaries });
  }

  function choose(choice: Partial<Partitioning>): void {
    const next = { ...draft, ...choice };
    const keeps = choice.partitioner === 'range' && hasRanges(draft);
    const boundaries = keeps ? draft.boundaries : (distribution?.spread(next.partitions) ?? []);
    change({ ...next, boundaries: hasRanges(next) ? boundaries : [] });
  }

  function typeBoundary(index: number, text: string): void {
    const keys = draft.boundaries.map(({ key }) => key).with(index, inputToKey(text, job.reading.keys.length));
    placing.current = ask(id, { about: 'boundaries', keys, mayRepeat: draft.spreadHotKeys })
      .then(({ placed }) => setBoundaries(placed))
      .catch((error: Error) => void setRefusal(error.message))
      .finally(() => (placing.current = undefined));
  }

  /** A click on a button commits the boundary being typed, so the button must wait for that. */
  async function submit(kind: 'run' | 'saveSettings'): Promise<void> {
    const settled = await (placing.current ?? draft);
    if (settled) send({ kind, job: id, changes: kind === 'run' && settled === asRun ? {} : changesFor(settled) });
  }

  const editor = distribution && hasRanges(draft) ? { type: typeBoundary, set: setBoundaries } : undefined;
  return (
    <section class="partitions" aria-label="Partitions">
      <div class="row">
        <h2>Partitions</h2>
        {report && (
          <div class="controls inline">
            <Choice
              label="Partitioner"
              options={PARTITIONER_NAMES}
              value={draft.partitioner}
              onChange={(partitioner) => choose({ partitioner })}
            />
            <NumberField
              label="Parts"
              min={1}
              max={MAX_PARTITIONS}
              value={draft.partitions}
              onChange={(partitions) => choose({ partitions })}
            />
          </div>
        )}
      </div>
      {distribution && (
        <Chart
          distribution={distribution}
          boundaries={draft.boundaries}
          sizes={hasRanges(draft) ? (estimates ?? parts.map(({ records = 0 }) => records)) : []}
          isEstimate={isChanged}
          onChange={editor?.set}
        />
      )}
      {report && (
        <div class="buttons">
          <Button look={isChanged ? 'primary' : 'secondary'} onClick={() => void submit('run')}>
            Run Again
          </Button>
          <Button
            title="Run again with parts of equal size"
            onClick={() => runAgain(id, changesFor({ ...draft, partitioner: 'balanced' }))}
          >
            Balance
          </Button>
          {distribution && editor && (
            <Button title="Halve the largest part" onClick={() => setBoundaries(distribution.split(draft.boundaries))}>
              Add Boundary
            </Button>
          )}
          {isChanged && (
            <Button look="link" onClick={() => change(asRun)}>
              Reset
            </Button>
          )}
        </div>
      )}
      {refusal && <Notice icon="error">{refusal}</Notice>}
      {isChanged && !estimates && (
        <Notice icon="info">These are the last run's parts. Run again to see the new ones.</Notice>
      )}
      <PartsTable job={job} boundaries={draft.boundaries} estimates={estimates} editor={editor} />
      {report && (
        <div class="controls inline footer">
          {hasRanges(draft) && (
            <Check
              label="Spread hot keys"
              value={draft.spreadHotKeys}
              onChange={(spreadHotKeys) => change({ ...draft, spreadHotKeys })}
            />
          )}
          {draft.partitioner === 'hash' && (
            <TextField
              label="Hash field"
              placeholder="the key"
              value={draft.hashField}
              onChange={(hashField) => change({ ...draft, hashField })}
            />
          )}
          <Button look="link" onClick={() => void submit('saveSettings')}>
            Save to Settings
          </Button>
          {report.boundaries.length > 0 && !isChanged && (
            <Button look="link" onClick={() => actOn(id, 'exportBoundaries')}>
              Export Boundaries…
            </Button>
          )}
        </div>
      )}
    </section>
  );
}
