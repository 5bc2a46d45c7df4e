import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { useQuery } from '../hooks';
import { host, logOf } from '../host';
import { counted, formatCount } from '../model/words';
import { Button, Notice } from '../widgets/controls';
import { type Cursor, VirtualList } from '../widgets/virtual-list';

interface Props {
  job: string;
  part: number;
  step?: number;
  onChoose?: (part: number, step: number) => void;
}

function linesOf(utf8?: Uint8Array): string[] {
  const text = new TextDecoder().decode(utf8).trimEnd();
  return text ? text.split(/\r?\n/) : [];
}

function spansOf(numbers: ArrayLike<number> = []): Record<'from' | 'to' | 'part' | 'step', number>[] {
  return Array.from({ length: numbers.length / 4 }, (_, index) => {
    const at = 4 * index;
    return { from: numbers[at], to: numbers[at + 1], part: numbers[at + 2], step: numbers[at + 3] };
  });
}

/** The job's log. A line chooses the step that wrote it, and a chosen step marks its lines. */
export function MergeLog({ job, part, step, onChoose }: Props): VNode {
  const { data: log, error } = useQuery(logOf, job);
  const [filter, setFilter] = useState('');
  const [cursor, setCursor] = useState<Cursor>();
  const lines = useMemo(() => linesOf(log?.utf8), [log]);
  const shown = useMemo(() => {
    const wanted = filter.toLowerCase();
    return [...lines.keys()].filter((line) => !wanted || lines[line].toLowerCase().includes(wanted));
  }, [lines, filter]);

  const spans = useMemo(() => spansOf(log?.spans), [log]);
  const span = spans.find((each) => each.part === part && (step === undefined || each.step === step));
  const isInSpan = (line: number): boolean => span !== undefined && line >= span.from && line < span.to;

  useEffect(() => {
    if (!span || (cursor && !cursor.isUnmarked && isInSpan(shown[cursor.row]))) return;
    const row = shown.findIndex(isInSpan);
    setCursor(row >= 0 ? { row, isUnmarked: step === undefined } : undefined);
  }, [span, step]);

  function onCursor(next: Cursor): void {
    setCursor(next);
    const writer = spans.find(({ from, to }) => shown[next.row] >= from && shown[next.row] < to);
    if (writer) onChoose?.(writer.part, writer.step);
  }

  return (
    <section class="log" aria-label="Merge log" style={{ '--digits': formatCount(lines.length).length }}>
      <div class="row">
        <h2>Merge log</h2>
        <span class="muted" role="status">
          {filter && `${formatCount(shown.length)} of `}
          {log && counted(lines.length, 'line')}
        </span>
        <input
          type="text"
          aria-label="Filter the log"
          placeholder="Filter"
          value={filter}
          onInput={(event) => {
            setFilter(event.currentTarget.value);
            setCursor(undefined);
          }}
        />
        <Button look="link" onClick={() => host.actOn(job, 'openLog')}>
          Open Log
        </Button>
      </div>
      {error && <Notice icon="error">{error}</Notice>}
      <VirtualList
        label="Log lines"
        count={shown.length}
        cursor={cursor}
        onCursor={onCursor}
        renderRow={(row) => (
          <>
            <span class={step !== undefined && isInSpan(shown[row]) ? 'line-number marked' : 'line-number'}>
              {formatCount(shown[row] + 1)}
            </span>
            <span>{lines[shown[row]]}</span>
          </>
        )}
      />
    </section>
  );
}
