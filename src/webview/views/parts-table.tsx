import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type KeyText, partName } from '../../engine';
import type { PartView, PlacedKey } from '../../engine/browse';
import type { JobView } from '../../protocol';
import { host } from '../host';
import { SKEWED_RATIO } from '../model/partitioning';
import { formatBytes, formatCount, formatKey, formatShare, keyToInput } from '../model/words';
import { Button } from '../widgets/controls';
import { IconButton } from '../widgets/icon';
import { PAGE_SIZE, Pager, pageStart } from '../widgets/pager';

/** What fits a column of a narrow panel. Longer keys get a line of their own there. */
const SHORT_KEY_LENGTH = 5;

interface Props {
  job: JobView;
  boundaries: readonly PlacedKey[];
  /** The records of each part that the drafted boundaries would give. They replace the real parts. */
  estimates?: readonly number[];
  editor?: { type: (index: number, text: string) => void; set: (boundaries: readonly PlacedKey[]) => void };
}

export function PartsTable({ job, boundaries, estimates, editor }: Props): VNode {
  const [wantedFrom, setFrom] = useState(0);
  const parts = estimates ? estimatedParts(estimates, job.parts) : job.parts;
  const from = Math.min(wantedFrom, pageStart(Math.max(0, parts.length - 1)));
  const isCounted = parts.every(({ records }) => records !== undefined);
  const sizes = parts.map(({ records = 0, bytes }) => (isCounted ? records : bytes));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const largest = Math.max(1, ...sizes);
  const hasLongKeys = job.parts.some(({ lastKey }) => formatKey(lastKey ?? '0').length > SHORT_KEY_LENGTH);
  const about = estimates ? '≈ ' : '';

  const row = (part: PartView, index: number): VNode => (
    <tr key={index}>
      <th scope="row" title={part.name}>
        {estimates || part.content === 'absent' ? (
          part.name
        ) : (
          <Button look="link" onClick={() => host.openPart(job.id, index)}>
            {part.name}
          </Button>
        )}
        <Marks part={part} isEmpty={sizes[index] === 0} isSkewed={sizes[index] * parts.length > SKEWED_RATIO * total} />
      </th>
      {editor && (
        <td class="start">
          {boundaries[index - 1] && (
            <div>
              <BoundaryInput
                number={index}
                boundary={boundaries[index - 1].key}
                onType={(text) => editor.type(index - 1, text)}
              />
              <IconButton
                removesRow
                icon="close"
                label={`Remove boundary ${index}`}
                onClick={() => editor.set(boundaries.toSpliced(index - 1, 1))}
              />
            </div>
          )}
        </td>
      )}
      <KeyCell value={part.firstKey} />
      <KeyCell value={part.lastKey} />
      <td class="figure records">{part.records === undefined ? '–' : about + formatCount(part.records)}</td>
      <td class="figure size">{about + formatBytes(part.bytes)}</td>
      <td class="figure share">
        <span class="meter" style={{ '--share': sizes[index] / largest }} />
        {formatShare(total && sizes[index] / total)}
      </td>
    </tr>
  );

  return (
    <>
      <table
        class={hasLongKeys ? 'parts long-keys' : 'parts'}
        aria-label={estimates ? 'Estimated parts' : 'Parts'}
        style={{ '--digits': formatCount(largest).length }}
      >
        <thead>
          <tr>
            <th class="name">Part</th>
            {editor && <th>Starts at</th>}
            <th>First key</th>
            <th>Last key</th>
            <th class="figure records">Records</th>
            <th class="figure size">Size</th>
            <th class="figure share">CutEstimate</th>
          </tr>
        </thead>
        <tbody>{parts.slice(from, from + PAGE_SIZE).map((part, i) => row(part, from + i))}</tbody>
      </table>
      <Pager of="parts" count={parts.length} from={from} onTurn={setFrom} />
    </>
  );
}

function estimatedParts(estimates: readonly number[], parts: readonly PartView[]): PartView[] {
  const bytes = parts.reduce((sum, part) => sum + part.bytes, 0);
  const total = estimates.reduce((sum, records) => sum + records, 0);
  return estimates.map((records, index) => ({
    ...{ name: partName(index), records, bytes: total && (bytes * records) / total },
    ...{ firstKey: null, lastKey: null, content: 'text' },
  }));
}

function Marks({ part, isEmpty, isSkewed }: { part: PartView; isEmpty: boolean; isSkewed: boolean }): VNode {
  return (
    <div class="marks">
      {isEmpty && <span class="mark">empty</span>}
      {isSkewed && <span class="mark warn">skewed</span>}
      {part.holdsHotKey && <span class="mark warn">hot key</span>}
      {part.content === 'absent' && <span class="mark">not here</span>}
      {part.content === 'binary' && <span class="mark">not text</span>}
    </div>
  );
}

function KeyCell({ value }: { value: KeyText | null }): VNode {
  if (value === null) return <td class="muted">–</td>;
  return (
    <td class="key" title={formatKey(value)}>
      {formatKey(value)}
    </td>
  );
}

function BoundaryInput(props: { number: number; boundary: KeyText; onType: (text: string) => void }): VNode {
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    if (typed !== undefined) props.onType(typed);
    setTyped(undefined);
  };
  return (
    <input
      type="text"
      spellcheck={false}
      aria-label={`Key of boundary ${props.number}`}
      value={typed ?? keyToInput(props.boundary)}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && setTyped(undefined))}
    />
  );
}
