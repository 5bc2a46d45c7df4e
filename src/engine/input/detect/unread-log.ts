import { quote, SortError } from '../../base/errors';
import type { Clues } from './detector';

/** A program's tag, a clock with milliseconds, and a message. */
const ENTRY = /^([^\d\s]\D{0,23})(\d\d:\d\d[.,]\d{3,})\S* +\S+ +\S/;

/** Refuses a log whose stamps cannot be read, which would lose its order if it were taken for a list of lines. */
export function refuseUnreadLog({ sample, head, options }: Clues): void {
  const [, tag, time] = ENTRY.exec(sample.lines.at(0) ?? '') ?? [];
  if (!head || options.keys || !tag || !/[a-z]/i.test(tag)) return;
  // In a list of lap times or tracks, the text before the time differs from line to line.
  const lines = sample.lines.filter((line) => /^\S/.test(line));
  const entries = lines.filter((line) => ENTRY.exec(line)?.[1] === tag).length;
  if (entries < 3 || 4 * entries < 3 * lines.length) return;
  const message = `${head.input.listed.name} looks like a log, but stamps such as ${quote(time)} have no hour, so it cannot be sorted by time.`;
  throw new SortError('ambiguous', message, {
    option: 'format',
    choices: [{ value: 'lines', label: 'sort its lines all the same' }],
  });
}
