import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { firstFilledPart, type JobAction, type JobView } from '../../protocol';
import { host } from '../host';
import { formatCount, formatKey, inputToKey, onOneLine } from '../model/words';
import { Button, Form, Notice, PartPicker, TextField } from '../widgets/controls';
import { type Cursor, VirtualList } from '../widgets/virtual-list';

/** Rows fetched on each side of those in view, so that ordinary scrolling finds them ready. */
const MARGIN = 150;

const ACTIONS: [JobAction, string][] = [
  ['openAllParts', 'Open All Parts'],
  ['openWhole', 'Open Whole Result'],
  ['saveParts', 'Save Parts To…'],
  ['saveAsOneFile', 'Save as One File…'],
  ['verify', 'Verify'],
];

export function OutputView({ job }: { job: JobView }): VNode {
  const { id, parts, reading } = job;
  const [part, setPart] = useState(firstFilledPart(job));
  const [cursor, setCursor] = useState<Cursor>();
  const [wanted, setWanted] = useState('');
  const [status, setStatus] = useState('');

  async function goToKey(): Promise<void> {
    const key = inputToKey(wanted, reading.keys.length);
    setStatus('Searching…');
    const found = await host.findKey(id, key);
    if (!found) return setStatus(`No record sorts at or after ${formatKey(key)}.`);
    setPart(found.part);
    setCursor({ row: found.record });
    const where = `record ${formatCount(found.record + 1)} of ${parts[found.part].name}`;
    setStatus(found.exact ? `Found at ${where}.` : `No such key. The next is ${where}.`);
  }

  function choosePart(index: number): void {
    setPart(index);
    setCursor(undefined);
    setStatus('');
  }

  const { content, records = 0 } = parts[part];
  return (
    <>
      <Form onSubmit={() => void goToKey().catch((error: Error) => setStatus(error.message))}>
        <PartPicker parts={parts} part={part} onChange={choosePart} />
        <TextField
          wide
          label="Go to key"
          placeholder={reading.keys.map(({ type }) => type).join(', ')}
          value={wanted}
          onChange={setWanted}
        />
        <button class="secondary">Go</button>
      </Form>
      <p class="muted status" role="status">
        {status}
      </p>
      {content === 'absent' && (
        <Notice icon="info">
          This part is not in the folder. A Spark job leaves its parts where the cluster wrote them.
        </Notice>
      )}
      {content === 'binary' && <Notice icon="info">This part is compressed or not text, so it cannot be paged.</Notice>}
      {content === 'text' && records === 0 && <Notice icon="info">This part is empty.</Notice>}
      {content === 'text' && records > 0 && (
        <Records key={part} job={id} part={part} count={records} cursor={cursor} onCursor={setCursor} />
      )}
      <div class="controls inline footer">
        <Button look="link" disabled={content === 'absent'} onClick={() => host.openPart(id, part)}>
          Open Part
        </Button>
        {ACTIONS.map(([action, title]) => (
          <Button look="link" onClick={() => host.actOn(id, action)}>
            {title}
          </Button>
        ))}
      </div>
    </>
  );
}

function Records(props: {
  job: string;
  part: number;
  count: number;
  cursor?: Cursor;
  onCursor: (cursor: Cursor) => void;
}): VNode {
  const { job, part, count, ...selection } = props;
  const [[from, to], setRange] = useState([0, 0]);
  const [page, setPage] = useState({ from: 0, to: 0, records: [] as string[] });
  const [isAsking, setAsking] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  // One query at a time: dragging the scroll bar must not queue a read for every place that it passes.
  useEffect(() => {
    const [needFrom, needTo] = [Math.max(0, from - MARGIN / 3), Math.min(count, to + MARGIN / 3)];
    if (isAsking || refusal || (needFrom >= page.from && needTo <= page.to)) return;
    const [start, end] = [Math.max(0, from - MARGIN), to + MARGIN];
    setAsking(true);
    host
      .records(job, part, start, end - start)
      .then((records) => setPage({ from: start, to: end, records }))
      .catch((error: Error) => setRefusal(error.message))
      .finally(() => setAsking(false));
  }, [from, to, isAsking]);

  // While the user reads the first page, the host gets ready for a jump. If that fails, so will the jump, and say why.
  useEffect(() => {
    let isShown = true;
    const indexAll = async (): Promise<void> => {
      while (isShown && (await host.indexAhead(job, part)));
    };
    indexAll().catch(() => undefined);
    return () => {
      isShown = false;
    };
  }, []);

  if (refusal) return <Notice icon="error">{refusal}</Notice>;
  return (
    <div class="records" style={{ '--digits': formatCount(count).length }}>
      <VirtualList
        label="Records"
        count={count}
        {...selection}
        onRange={(...range) => setRange(range)}
        renderRow={(row) => (
          <>
            <span class="line-number">{formatCount(row + 1)}</span>
            {row >= page.from && row < page.to ? (
              <span class="record">{onOneLine(page.records[row - page.from] ?? '')}</span>
            ) : (
              <span class="muted">Reading…</span>
            )}
          </>
        )}
      />
    </div>
  );
}
