import type { VNode } from 'preact';
import type { JobView } from '../../protocol';
import { host } from '../host';
import { counted, formatBytes, formatDuration } from '../model/words';
import { IconButton } from '../widgets/icon';

export function Heading({ job, title }: { job?: JobView; title?: string }): VNode {
  return (
    <div class="heading">
      <h1 title={job?.folder}>{job?.title ?? title ?? 'Total Sort'}</h1>
      <span class="muted">{job && figuresOf(job).join(' · ')}</span>
      {job?.report && (
        <IconButton icon="again" label="Run the same job again" onClick={() => host.runAgain(job.id, {})} />
      )}
    </div>
  );
}

function figuresOf({ report, parts }: JobView): string[] {
  const bytes = (report?.inputs ?? parts).reduce((sum, file) => sum + file.bytes, 0);
  if (!report) {
    const records = parts.reduce((sum, part) => sum + (part.records ?? NaN), 0);
    return [Number.isNaN(records) ? counted(parts.length, 'part') : counted(records, 'record'), formatBytes(bytes)];
  }
  const { elapsedMs, records, engine } = report;
  const figures = [counted(records.written, 'record'), formatBytes(bytes), formatDuration(elapsedMs)];
  if (elapsedMs > 0) figures.push(`${formatBytes((1000 * bytes) / elapsedMs)}/s`);
  return engine === 'spark' ? [...figures, 'on Spark'] : figures;
}
