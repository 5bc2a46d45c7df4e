import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { MAX_PARTITIONS, PARTITIONER_NAMES } from '../../engine';
import type { PlacedKey } from '../../engine/browse';
import type { JobView, Preview } from '../../protocol';
import { useQuery } from '../hooks';
import { host } from '../host';
import { Distribution, idOf } from '../model/boundaries';
import { changesFor, hasRanges, type Partitioning, partitioningOf } from '../model/partitioning';
import { inputToKey } from '../model/words';
import { useRanks } from '../use-ranks';
import { Button, Check, Choice, Notice, NumberField, TextField } from '../widgets/controls';
import { type BarCounts, Chart } from './chart';
import { PartsTable } from './parts-table';
import { ScriptPreview } from './script-preview';

const CLICK_MS = 300;

type Submission = 'runAgain' | 'saveSettings' | 'copyCommandLine';

/** The partitioning that the user drafts on a job, and the ways to change and to use it. */
interface DraftState {
  distribution?: Distribution;
  draft: Partitioning;
  isChanged: boolean;
  /** Why the host did not take a typed boundary. */
  refusal?: string;
  change: (next: Partitioning) => void;
  choose: (choice: Partial<Partitioning>) => void;
  setBoundaries: (boundaries: readonly PlacedKey[]) => void;
  typeBoundary: (index: number, text: string) => void;
  reset: () => void;
  submit: (action: Submission) => Promise<void>;
}

function useDraft(job: JobView): DraftState {
  const { id, report, chart } = job;
  const distribution = useMemo(
    () => (report && chart?.keys.length ? new Distribution(chart, report.records.written) : undefined),
    [job],
  );
  const asRun = useMemo(() => partitioningOf(job), [job]);
  const [draft, setDraft] = useState(asRun);
  const [refusal, setRefusal] = useState<string>();
  /** A typed boundary that the host is still placing. It resolves to the draft with it, or to nothing if refused. */
  const placing = useRef<Promise<Partitioning | undefined>>(undefined);

  const isChanged = draft !== asRun;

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
    if (text.trim() === '') {
      placing.current = Promise.resolve(undefined);
      // A click that emptied the box must not run the job, but the next one may.
      setTimeout(() => (placing.current = undefined), CLICK_MS);
      return setRefusal('A boundary needs a key. Type one, or remove the boundary with its ×.');
    }
    const keys = draft.boundaries.map(({ key }) => key).with(index, inputToKey(text, job.reading.keys.length));
    placing.current = host
      .placeBoundaries(id, keys, draft.spreadHotKeys)
      .then(setBoundaries)
      .catch((error: Error) => void setRefusal(error.message))
      .finally(() => (placing.current = undefined));
  }

  /** A click on a button commits the boundary being typed, so the button must wait for that. */
  async function submit(action: Submission): Promise<void> {
    const settled = await (placing.current ?? draft);
    if (settled) host[action](id, settled === asRun ? {} : changesFor(settled));
  }

  const reset = (): void => void change(asRun);
  return { distribution, draft, isChanged, refusal, change, choose, setBoundaries, typeBoundary, reset, submit };
}

/** The chart and the table of parts, and the partitioning that the user drafts on them. */
export function Partitions({ job, preview }: { job: JobView; preview?: Preview }): VNode {
  const { report, parts } = job;
  const state = useDraft(job);
  const { distribution, draft, isChanged, refusal, choose, setBoundaries, typeBoundary } = state;
  const isRange = isChanged && draft.partitioner === 'range';
  const known = useRanks(job, isRange ? draft.boundaries : [], draft.spreadHotKeys);
  const sizes =
    isChanged && hasRanges(draft) ? distribution?.sizes(draft.boundaries, known, draft.spreadHotKeys) : undefined;
  const isExact = isRange && draft.boundaries.every((boundary) => known.has(idOf(boundary)));
  const isByPart = !hasRanges(draft) && !hasRanges(partitioningOf(job));
  const bars = useBars(job, isByPart, isChanged ? undefined : preview);
  const isPreviewed = bars.source === 'preview';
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
          bars={bars}
          boundaries={isPreviewed ? [] : draft.boundaries}
          sizes={hasRanges(draft) && !isPreviewed ? (sizes ?? parts.map(({ records = 0 }) => records)) : []}
          isEstimate={isChanged && !isExact}
          onChange={isPreviewed ? undefined : editor?.set}
        />
      )}
      {preview && <ScriptPreview preview={preview} total={report?.records.written ?? 0} />}
      {report && <RunButtons job={job} state={state} />}
      {refusal && <Notice icon="error">{refusal}</Notice>}
      {isChanged && !sizes && (
        <Notice icon="info">These are the last run's parts. Run again to see the new ones.</Notice>
      )}
      <PartsTable
        job={job}
        boundaries={draft.boundaries}
        drafted={sizes && { sizes, isExact }}
        hasColours={isByPart && !isPreviewed}
        editor={editor}
      />
      {report && <Footer job={job} state={state} />}
    </section>
  );
}

/** The report's sample stands in until the parts have been counted. A script on preview shows its own parts. */
function useBars({ id, chart }: JobView, isByPart: boolean, preview?: Preview): BarCounts {
  const { data: counts } = useQuery(async (job) => (chart?.keys.length ? host.bars(job) : undefined), id);
  const sampled = useMemo(() => [chart?.bars ?? []], [chart]);
  if (preview?.bars.length) return { counts: preview.bars, isByPart: true, source: 'preview' };
  return counts ? { counts, isByPart, source: 'parts' } : { counts: sampled, isByPart: false, source: 'report' };
}

function RunButtons({ job: { id }, state }: { job: JobView; state: DraftState }): VNode {
  const { distribution, draft, isChanged, setBoundaries, reset, submit } = state;
  return (
    <div class="buttons">
      <Button look={isChanged ? 'primary' : 'secondary'} onClick={() => void submit('runAgain')}>
        Run Again
      </Button>
      <Button
        title="Run again with parts of equal size"
        onClick={() => host.runAgain(id, changesFor({ ...draft, partitioner: 'balanced' }))}
      >
        Balance
      </Button>
      {distribution && hasRanges(draft) && (
        <Button title="Halve the largest part" onClick={() => setBoundaries(distribution.split(draft.boundaries))}>
          Add Boundary
        </Button>
      )}
      {isChanged && (
        <Button look="link" onClick={reset}>
          Reset
        </Button>
      )}
    </div>
  );
}

function Footer({ job: { id, report }, state }: { job: JobView; state: DraftState }): VNode {
  const { draft, isChanged, change, submit } = state;
  return (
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
      <Button look="link" onClick={() => void submit('copyCommandLine')}>
        Copy as Command Line
      </Button>
      {!!report?.boundaries.length && !isChanged && (
        <Button look="link" onClick={() => host.actOn(id, 'exportBoundaries')}>
          Export Boundaries…
        </Button>
      )}
    </div>
  );
}
