import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { isSkewed, type KeyText, partName } from '../../engine';
import type { PartView, PlacedKey } from '../../engine/browse';
import type { JobView } from '../../protocol';
import { useSize } from '../hooks';
import { host } from '../host';
import { colourOf } from '../model/partitioning';
import { formatBytes, formatCount, formatKey, formatShare, keyToInput } from '../model/words';
import { Button } from '../widgets/controls';
import { IconButton } from '../widgets/icon';
import { PAGE_SIZE, Pager, pageStart } from '../widgets/pager';

/** In pixels: of a character of a key, and of what a row needs besides its keys. */
const CHARACTER_WIDTH = 7.4;
const OTHER_COLUMNS_WIDTH = 216;
const SIZE_COLUMN_WIDTH = 70;
/** Longer keys are cut off, and shown whole in a tooltip. */
const MAX_KEY_CHARACTERS = 24;

interface Props {
  job: JobView;
  boundaries: readonly PlacedKey[];
  /** The records of each part that the drafted boundaries would give. They replace the real parts. */
  drafted?: { sizes: readonly number[]; isExact: boolean };
  hasColours: boolean;
  editor?: { type: (index: number, text: string) => void; set: (boundaries: readonly PlacedKey[]) => void };
}

export function PartsTable({ job, boundaries, drafted, hasColours, editor }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const layout = layOut(job.parts, editor && boundaries, useSize(frame).width);
  const [wantedFrom, setFrom] = useState(0);
  const parts = drafted ? draftedParts(drafted.sizes, job.parts) : job.parts;
  const from = Math.min(wantedFrom, pageStart(Math.max(0, parts.length - 1)));
  const isCounted = parts.every(({ records }) => records !== undefined);
  const sizes = parts.map(({ records = 0, bytes }) => (isCounted ? records : bytes));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const largest = Math.max(1, ...sizes);
  const about = drafted && !drafted.isExact ? '≈ ' : '';

  const row = (part: PartView, index: number): VNode => (
    <tr key={index}>
      <th scope="row" title={part.name}>
        {hasColours && <span class={`swatch ${colourOf(index)}`} />}
        {drafted || part.content === 'absent' ? (
          part.name
        ) : (
          <Button look="link" onClick={() => host.openPart(job.id, index)}>
            {part.name}
          </Button>
        )}
        <Marks part={part} isEmpty={sizes[index] === 0} isSkewed={isSkewed(sizes[index], total, parts.length)} />
      </th>
      {editor && <StartCell boundaries={boundaries} part={index} editor={editor} />}
      <KeyCell value={part.firstKey} />
      <KeyCell value={part.lastKey} />
      <td class="figure records">{part.records === undefined ? '–' : about + formatCount(part.records)}</td>
      <td class="figure size">{(drafted ? '≈ ' : '') + formatBytes(part.bytes)}</td>
      <td class="figure share">
        <span class="meter" style={{ '--share': sizes[index] / largest }} />
        {formatShare(total && sizes[index] / total)}
      </td>
    </tr>
  );

  return (
    <div ref={frame}>
      <table
        class={layout.classes}
        aria-label={drafted ? 'Drafted parts' : 'Parts'}
        style={{ '--digits': formatCount(largest).length, ...layout.widths }}
      >
        <thead>
          <tr>
            <th class="name">Part</th>
            {editor && <th class="start">Starts at</th>}
            <th>First key</th>
            <th>Last key</th>
            <th class="figure records">Records</th>
            <th class="figure size">Size</th>
            <th class="figure share">Share</th>
          </tr>
        </thead>
        <tbody>{parts.slice(from, from + PAGE_SIZE).map((part, i) => row(part, from + i))}</tbody>
      </table>
      <Pager of="parts" count={parts.length} from={from} onTurn={setFrom} />
    </div>
  );
}

/** Where the keys do not fit beside the figures, the size goes first, and then the keys get a line of their own. */
function layOut(
  parts: readonly PartView[],
  boundaries: readonly PlacedKey[] | undefined,
  width: number,
): { classes: string; widths: Record<string, string> } {
  const widthOf = (texts: string[], least: number): number =>
    CHARACTER_WIDTH * Math.min(MAX_KEY_CHARACTERS, Math.max(least, ...texts.map(({ length }) => length)));
  const key =
    8 +
    widthOf(
      parts.flatMap(({ firstKey, lastKey }) => [formatKey(firstKey ?? '0'), formatKey(lastKey ?? '0')]),
      6,
    );
  const start = boundaries
    ? 40 +
      widthOf(
        boundaries.map((boundary) => keyToInput(boundary.key)),
        4,
      )
    : 0;
  const spare = width - OTHER_COLUMNS_WIDTH - start - 2 * key;
  const classes = [
    'parts',
    spare < 0 && 'stacked',
    start + 2 * key > width && 'tall',
    (spare < 0 ? width < 400 : spare < SIZE_COLUMN_WIDTH) && 'no-size',
    spare > 220 && 'roomy',
  ];
  return { classes: classes.filter(Boolean).join(' '), widths: { '--start': `${start}px`, '--key': `${key}px` } };
}

function draftedParts(estimates: readonly number[], parts: readonly PartView[]): PartView[] {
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

function StartCell({
  boundaries,
  part,
  editor,
}: Required<Pick<Props, 'boundaries' | 'editor'>> & { part: number }): VNode {
  const index = part - 1;
  return (
    <td class="start">
      {boundaries[index] && (
        <div>
          <BoundaryInput number={part} boundary={boundaries[index].key} onType={(text) => editor.type(index, text)} />
          <IconButton
            removesRow
            icon="close"
            label={`Remove boundary ${part}`}
            onClick={() => editor.set(boundaries.toSpliced(index, 1))}
          />
        </div>
      )}
    </td>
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
