import type { VNode } from 'preact';
import type { Preview } from '../../protocol';
import { host } from '../host';
import { colourOf } from '../model/partitioning';
import { counted, formatCount, formatKey } from '../model/words';
import { Button, Notice } from '../widgets/controls';

const MAX_PARTS_SHOWN = 24;

/** What a script, as it stands in its editor, does with a sample of the job's `total` records. */
export function ScriptPreview({ preview, total }: { preview: Preview; total: number }): VNode {
  const { script, sampled, sizes, disorder, error } = preview;
  const isWhole = sampled === total;
  const [earlier, later] = disorder ?? [];
  return (
    <section class="preview" aria-label="Script preview">
      <p>
        <strong>Preview of {script}</strong>{' '}
        <span class="muted">
          on {isWhole ? `all ${counted(total, 'record')}` : `a sample of ${counted(sampled, 'record')}`}
        </span>
      </p>
      {error ? (
        <Notice icon="error">{error}</Notice>
      ) : (
        <>
          <ul class="preview-parts" aria-label="Previewed parts">
            {sizes.slice(0, MAX_PARTS_SHOWN).map((records, part) => (
              <li>
                <span class={`swatch ${colourOf(part)}`} />
                <span class="muted">{part}:</span> {(isWhole ? '' : '≈ ') + formatCount((records * total) / sampled)}
              </li>
            ))}
            {sizes.length > MAX_PARTS_SHOWN && <li class="muted">and {sizes.length - MAX_PARTS_SHOWN} more</li>}
          </ul>
          {disorder ? (
            <Notice icon="warning">
              The order does not hold: <code>{formatKey(earlier.key)}</code> goes to part {earlier.part}, but the later{' '}
              <code>{formatKey(later.key)}</code> to part {later.part}.
            </Notice>
          ) : (
            <Notice icon="pass">The order holds{isWhole ? '' : ' in the sample'}.</Notice>
          )}
          <div class="buttons">
            <Button look="primary" onClick={() => host.runPreviewed()}>
              Save and Run
            </Button>
          </div>
        </>
      )}
    </section>
  );
}
