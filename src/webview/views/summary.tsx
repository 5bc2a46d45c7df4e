import type { ComponentChildren, VNode } from 'preact';
import { isSkewed } from '../../engine';
import { type JobView, PANEL_OPTIONS, type ReportView, type SavedAction, type SavedView } from '../../protocol';
import { useQuery } from '../hooks';
import { host } from '../host';
import { counted, formatCount, formatKey, formatRatio, formatShare } from '../model/words';
import { Button, Notice, Quoting } from '../widgets/controls';
import { Icon, type IconName } from '../widgets/icon';
import { ReadingForm } from './reading-form';

/** A longer text is left to its link's tooltip. */
const MAX_SIGHTING_SHOWN = 16;
const MAX_HOT_KEYS_SHOWN = 3;

/** Is it sorted, is it balanced, what did the merge do; then how it was read, and whatever needs a look. */
export function Summary({ job, showMerge }: { job: JobView; showMerge: () => void }): VNode {
  const { report, overlap } = job;
  return (
    <section class="summary" aria-label="Summary">
      <div class="verdicts">
        <OrderVerdict job={job} />
        <BalanceVerdict job={job} />
        <MergeVerdict job={job} showMerge={showMerge} />
      </div>
      {report ? (
        <ReadingForm job={job} />
      ) : (
        <p class="muted">
          No report, so the keys are a guess. <Quoting text={job.summary} />
        </p>
      )}
      {job.saved.map((saved, index) => (
        <Saved job={job} saved={saved} index={index} />
      ))}
      {report?.reading.hashField && <HotValues id={job.id} field={report.reading.hashField.name} />}
      {overlap && (
        <Notice icon="warning">
          {overlap.part} ends at <code>{formatKey(overlap.lastKey)}</code>, but {overlap.nextPart} starts at{' '}
          <code>{formatKey(overlap.firstKey)}</code>.
        </Notice>
      )}
      {report && <Remarks id={job.id} report={report} />}
    </section>
  );
}

/** What the settings added to the job. If that sent every record to one part, it was meant for other data. */
function Saved({ job: { id, parts }, saved, index }: { job: JobView; saved: SavedView; index: number }): VNode {
  const { name, scope, isJob } = saved;
  const isMisfit = name !== 'totalSort.keys' && parts.length > 1 && parts.filter(({ records }) => records).length === 1;
  const link = (action: SavedAction, title: string): VNode => (
    <Button look="link" onClick={() => host.actOnSaved(id, index, action)}>
      {title}
    </Button>
  );
  return (
    <Notice icon={isMisfit ? 'warning' : 'info'}>
      <div class="saved" role="group" aria-label={isJob ? 'Saved job' : name}>
        <span>
          Uses {isJob && 'the saved job for '}
          <code>{name}</code>, from your {scope} settings.{isMisfit && ' With it, every record lands in one part.'}
        </span>
        {link('edit', isJob ? 'Edit' : 'Open Setting')}
        {isJob && link('forget', 'Forget')}
        {link('sortWithout', 'Sort Without It')}
      </div>
    </Notice>
  );
}

function HotValues({ id, field }: { id: string; field: string }): VNode | null {
  const { data: hot = [] } = useQuery((job) => host.hotValues(job), id);
  if (hot.length === 0) return null;
  return (
    <Notice icon="info">
      Hot values of <code>{field}</code>: <Tally items={hot.map(({ value, records }) => ({ key: value, records }))} />
    </Notice>
  );
}

function Tally({ items }: { items: ReportView['skew']['hotKeys'] }): VNode {
  return (
    <>
      {items.slice(0, MAX_HOT_KEYS_SHOWN).map(({ key, records }, index) => (
        <>
          {index > 0 && ', '}
          <code>{formatKey(key)}</code> ×{formatCount(records)}
        </>
      ))}
      {items.length > MAX_HOT_KEYS_SHOWN && ` and ${items.length - MAX_HOT_KEYS_SHOWN} more`}
    </>
  );
}

function Verdict({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="verdict">
      <Icon name={icon} />
      <strong>{title}</strong>
      <span class="muted">{children}</span>
    </div>
  );
}

function OrderVerdict({ job: { id, totallyOrdered, report, parts } }: { job: JobView }): VNode {
  const verdict = (icon: IconName, title: string, detail: ComponentChildren): VNode => (
    <Verdict icon={icon} title={title}>
      {detail}
    </Verdict>
  );
  if (report?.options.shuffle) return verdict('info', 'Shuffled', `With seed ${report.options.seed}`);
  if (totallyOrdered === undefined) return verdict('info', 'Order unknown', 'Some parts are not text');
  if (!totallyOrdered)
    return verdict('warning', 'Not totally ordered', report ? 'Each part is sorted' : 'Parts overlap');
  if (report) return verdict('pass', 'Totally ordered', `${counted(parts.length, 'part')}, no overlap`);
  // Without a report, only each part's first and last keys have been looked at.
  const verify = (
    <Button look="link" onClick={() => host.actOn(id, 'verify')}>
      Verify every record
    </Button>
  );
  return verdict('pass', 'Parts do not overlap', verify);
}

function BalanceVerdict({ job: { parts, report } }: { job: JobView }): VNode {
  const sizes = parts.map(
    (part) => (parts.every(({ records }) => records !== undefined) ? part.records : part.bytes) ?? 0,
  );
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const ratio = report?.skew.ratio ?? (Math.max(...sizes) * sizes.length) / total;
  const empty = sizes.filter((size) => size === 0).length;
  if (total === 0 || parts.length === 1) {
    return (
      <Verdict icon="info" title={total === 0 ? 'No records' : 'One part'}>
        Nothing to balance
      </Verdict>
    );
  }
  // A hot key can collapse boundaries, and the fewer parts that are left may then look even.
  const isUneven =
    isSkewed(Math.max(...sizes), total, sizes.length) || (empty === 0 && report?.skew.remedy !== undefined);
  const title = isUneven ? 'Skewed' : empty > 0 ? counted(empty, 'empty part') : 'Balanced';
  return (
    <Verdict icon={title === 'Balanced' ? 'pass' : 'warning'} title={title}>
      {ratio < 1.005 ? 'Parts of equal size' : `Largest ${formatRatio(ratio)} mean`}
    </Verdict>
  );
}

function MergeVerdict({ job: { merged }, showMerge }: { job: JobView; showMerge: () => void }): VNode | null {
  if (!merged) return null;
  const { segments, onDisk, passes } = merged;
  const title =
    passes > 0
      ? `${formatCount(passes)} extra pass${passes > 1 ? 'es' : ''}`
      : onDisk > 0
        ? 'Spilled to disk'
        : 'All in memory';
  return (
    <Verdict icon="merge" title={title}>
      <Button look="link" title="Show the merge" onClick={showMerge}>
        {counted(segments, 'segment')}
        {onDisk > 0 && `, ${formatCount(onDisk)} on disk`}
      </Button>
    </Verdict>
  );
}

function Remarks({ id, report }: { id: string; report: ReportView }): VNode {
  const { records, notes, skew } = report;
  const remedy = Object.entries(skew.remedy?.options ?? {}).filter(([name]) =>
    PANEL_OPTIONS.some((own) => own === name),
  );
  const { hotKeys } = skew;
  return (
    <>
      {(skew.remedy || hotKeys.length > 0) && (
        <Notice icon={skew.remedy ? 'warning' : 'info'}>
          {hotKeys.length > 0 && (
            <p>
              Hot keys: <Tally items={hotKeys} />
            </p>
          )}
          {skew.remedy && (
            <p>
              {skew.remedy.message}{' '}
              <Button look="link" onClick={() => host.runAgain(id, Object.fromEntries(remedy))}>
                Apply and Run Again
              </Button>
            </p>
          )}
        </Notice>
      )}
      {records.skipped > 0 && (
        <Notice icon="warning">
          {formatCount(records.skipped)} skipped, and kept in{' '}
          <Button look="link" onClick={() => host.actOn(id, 'openSkipped')}>
            _skipped
          </Button>
          <Sightings id={id} report={report} list="skipped" />
        </Notice>
      )}
      {records.unreadableKeys > 0 && (
        <Notice icon="warning">
          {counted(records.unreadableKeys, 'record')} with an empty or unreadable key, sorted last
          <Sightings id={id} report={report} list="unreadableKeys" />
        </Notice>
      )}
      <Reduction report={report} />
      {notes.map((note) => (
        <Notice icon="info">{note}</Notice>
      ))}
    </>
  );
}

/** What the reduce step did, and how much of that the combiner did in the map. */
function Reduction({ report: { records, options } }: { report: ReportView }): VNode | null {
  const { read, written, duplicates, skipped, combined = 0, leftOut = 0 } = records;
  if (options.top) {
    const kept = options.count
      ? `The ${counted(written, 'most frequent key')} among ${counted(read, 'record')}.`
      : `The first ${counted(written, 'record')}; ${formatCount(leftOut)} left out.`;
    return <Notice icon="info">{kept}</Notice>;
  }
  const sentences = [
    options.count
      ? `${counted(read - skipped, 'record')} counted under ${counted(written, 'key')}.`
      : duplicates > 0 && `${counted(duplicates, 'duplicate')} removed.`,
    combined > 0 &&
      `The combiner folded ${formatCount(combined)} in the map, which spared the merge ${formatShare(combined / read)} of the records.`,
  ].filter(Boolean);
  return sentences.length > 0 ? <Notice icon="info">{sentences.join(' ')}</Notice> : null;
}

function Sightings({
  id,
  report,
  list,
}: {
  id: string;
  report: ReportView;
  list: keyof ReportView['sightings'];
}): VNode {
  const fileName = (input: string): string => (report.inputs.length > 1 ? `${input.split(/[\\/]/).at(-1)}, ` : '');
  return (
    <ul class="sightings">
      {report.sightings[list].map(({ text, place }, index) => (
        <li>
          {text.length <= MAX_SIGHTING_SHOWN && <code>{formatKey(text)}</code>}{' '}
          <Button look="link" title={text} onClick={() => host.revealRecord(id, list, index)}>
            {fileName(place.input)}line {formatCount(place.line)}
          </Button>
        </li>
      ))}
    </ul>
  );
}
