import { type BadRecord, counted, type KeyText, type Output, quote, type Report, SKIPPED_FILE } from '../engine';
import { flagOf } from './flags';

/** Longer lists are left to the report. */
const MAX_LISTED = 20;
const MAX_BAD_RECORDS = 3;

/** What a finished job has to tell, after how it read its input. */
export function summarize(report: Report, output: Output): string[] {
  const { skipped, unreadableKeys, duplicates, leftOut = 0, written } = report.records;
  const { count, shuffle, seed } = report.options;
  const fate = output.kind === 'parts' ? `went to ${SKIPPED_FILE}` : 'went to the end';
  return [
    ...report.notes,
    ...sighted(skipped, `${counted(skipped, 'record')} could not be sorted and ${fate}`, report.sightings.skipped),
    ...sighted(
      unreadableKeys,
      `${counted(unreadableKeys, 'record')} with an empty or unreadable key sorted last`,
      report.sightings.unreadableKeys,
    ),
    ...(count ? [`Wrote the counts of ${counted(written, 'key')}.`] : []),
    ...(duplicates > 0 && !count ? [`Left out ${counted(duplicates, 'duplicate')}.`] : []),
    ...(leftOut > 0 && !count ? [`--top left out ${counted(leftOut, 'record')}.`] : []),
    ...(shuffle ? [`Shuffled with --seed ${seed}.`] : []),
    ...(output.kind === 'parts' ? describeParts(report, output.dir) : []),
  ];
}

function sighted(count: number, heading: string, sightings: BadRecord[]): string[] {
  if (count === 0) return [];
  const first = sightings
    .slice(0, MAX_BAD_RECORDS)
    .map(({ text, place }) => `  ${place.input}, line ${place.line}: ${quote(text)}`);
  return [`${heading}${first.length > 0 ? ':' : '.'}`, ...first];
}

function describeParts(report: Report, dir: string): string[] {
  const { boundaries, parts, records, skew } = report;
  const listed = boundaries.slice(0, MAX_LISTED).map(showKey).join(', ');
  return [
    ...(listed ? [`Boundaries: ${listed}${boundaries.length > MAX_LISTED ? ', …' : ''}`] : []),
    ...partsTable(report),
    `Wrote ${counted(records.written, 'record')} in ${counted(parts.length, 'part')} to ${dir}. ${verdict(report)}`,
    ...(skew.remedy ? [`${skew.remedy.message} ${asAdvice(skew.remedy.options, report)}`] : []),
  ];
}

function partsTable({ parts }: Report): string[] {
  const width = Math.max(...parts.map((part) => counted(part.records, 'record').length));
  const rows = parts.slice(0, MAX_LISTED).map(({ name, records, share, firstKey, lastKey }) => {
    const range = firstKey === null || lastKey === null ? 'empty' : `${showKey(firstKey)} to ${showKey(lastKey)}`;
    return `  ${name}  ${counted(records, 'record').padStart(width)}  ${(100 * share).toFixed(1).padStart(5)}%  ${range}`;
  });
  return parts.length > MAX_LISTED ? [...rows, `  and ${counted(parts.length - MAX_LISTED, 'more part')}`] : rows;
}

function verdict({ totallyOrdered, overlap, options }: Report): string {
  if (options.shuffle) return 'The parts are a random split.';
  if (totallyOrdered) return 'The output is totally ordered.';
  const where = overlap
    ? `: ${overlap.part} ends with ${showKey(overlap.lastKey)}, and ${overlap.nextPart} starts with ${showKey(overlap.firstKey)}`
    : '';
  return `The output is not totally ordered${where}.`;
}

/** A remedy's options as flags to add and to drop. */
function asAdvice(remedy: Record<string, unknown>, { options }: Report): string {
  const add: string[] = [];
  const drop: string[] = [];
  for (const [name, value] of Object.entries(remedy)) {
    if (value === true) add.push(flagOf(name));
    else if (value) add.push(`${flagOf(name)} ${typeof value === 'string' ? value : JSON.stringify(value)}`);
    else if (options[name as keyof typeof options]) drop.push(flagOf(name));
  }
  const clauses = [add.length > 0 && `with ${add.join(' ')}`, drop.length > 0 && `without ${drop.join(' or ')}`];
  return `Run it ${clauses.filter(Boolean).join(' and ')}.`;
}

/** Quotes are left off where a key reads clearly without them. */
function showKey(key: KeyText): string {
  if (Array.isArray(key)) return `[${key.map(showKey).join(', ')}]`;
  return /^[\w.:+/-]{1,60}$/.test(key) ? key : quote(key);
}
