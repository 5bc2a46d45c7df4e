import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { StepReport } from '../../engine';
import { isInMemory, titleOf } from '../model/reasons';
import { formatCount, formatKey } from '../model/words';
import { IconButton } from '../widgets/icon';

const BEAT_MS = 450;
/** More keys than fit in a lane of the widest panel. */
const KEYS_IN_VIEW = 30;

/** Replays a step's trace. A segment's head is its first record that the queue has not yet given up. */
export function QueuePlayer({ step }: { step: StepReport }): VNode {
  const { trace = [] } = step;
  const [taken, setTaken] = useState(0);
  const [wantsPlay, setPlaying] = useState(false);
  const isPlaying = wantsPlay && taken < trace.length;
  const lanes = useMemo(() => {
    const turns = Map.groupBy(trace.keys(), (turn) => trace[turn].segment);
    return [...turns].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  }, [step]);

  useEffect(() => {
    const timer = isPlaying ? setTimeout(() => setTaken(taken + 1), BEAT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, taken]);

  function seek(turn: number): void {
    setPlaying(false);
    setTaken(turn);
  }

  function togglePlay(): void {
    if (taken === trace.length) setTaken(0);
    setPlaying(!isPlaying);
  }

  const next = trace.at(taken);
  return (
    <section class="queue" aria-label="Merge queue">
      <div class="row">
        <h2>Queue · {titleOf(step)}</h2>
        <IconButton icon="first" label="Back to the start" disabled={taken === 0} onClick={() => seek(0)} />
        <IconButton icon="previous" label="Step back" disabled={taken === 0} onClick={() => seek(taken - 1)} />
        <IconButton icon={isPlaying ? 'pause' : 'play'} label={isPlaying ? 'Pause' : 'Play'} onClick={togglePlay} />
        <IconButton icon="next" label="Step" disabled={!next} onClick={() => seek(taken + 1)} />
        <input
          type="range"
          aria-label="Records merged"
          min={0}
          max={trace.length}
          value={taken}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <p class="muted" role="status" aria-live={isPlaying ? 'off' : 'polite'}>
        {formatCount(taken)} of {formatCount(trace.length)} merged.{' '}
        {next ? `Of the heads, ${formatKey(next.key)} in ${next.segment} sorts first.` : 'Every segment is used up.'}
      </p>
      <div class="lanes">
        {lanes.map(([segment, turns]) => (
          <div
            key={segment}
            class={`lane ${isInMemory(segment) ? 'memory' : 'disk'}`}
            role="group"
            aria-label={`Segment ${segment}`}
          >
            <span class="lane-name">{segment}</span>
            {turns
              .filter((turn) => turn >= taken)
              .slice(0, KEYS_IN_VIEW)
              .map((turn, place) => (
                <span key={turn} class={turn === taken ? 'chip head next' : place === 0 ? 'chip head' : 'chip'}>
                  {formatKey(trace[turn].key)}
                </span>
              ))}
          </div>
        ))}
      </div>
      <div class="lane part" role="group" aria-label="Merged">
        <span class="lane-name">{step.output ?? 'part'}</span>
        <div class="merged">
          {trace.slice(Math.max(0, taken - KEYS_IN_VIEW), taken).map(({ key }) => (
            <span class="chip">{formatKey(key)}</span>
          ))}
        </div>
      </div>
    </section>
  );
}
