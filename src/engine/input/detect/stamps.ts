import { SPACE } from '../../base/ascii';
import { Bytes, encodeUtf8 } from '../../base/bytes';
import { StampFinder } from '../../records/formats/stamp';
import { guessType } from '../../records/keys/guess';

export interface Stamps {
  onFirstLine: boolean;
  /** Whether something other than a space follows them, as in a table. */
  fillsCell: boolean;
}

const LOG_ENDING = /\.log(?:[.-][\d.-]+)?(?:\.gz)?$/i;

/** Undefined unless the lines are stamped like a log's. */
export function guessStamps(allLines: string[], fileName: string): Stamps | undefined {
  const lines = allLines.slice(0, 100);
  const finder = new StampFinder();
  const bytes = new Bytes();
  let fillsCell = true;
  const stamps = lines.map((line) => {
    bytes.length = 0;
    bytes.append(encodeUtf8(line));
    if (!finder.find(bytes, 0, bytes.length)) return false;
    fillsCell &&= finder.start === 0 && (finder.end === bytes.length || bytes.buffer[finder.end] !== SPACE);
    return true;
  });
  const count = stamps.filter(Boolean).length;
  // In a list of dates, those without a time are records too.
  if (count === 0 || (count < lines.length && guessType(lines) === 'date')) return undefined;
  // Stack traces may outnumber the entries, so indented lines do not count, and a `.log` file needs only one stamp.
  const isLog =
    (stamps[0] && count > 1) ||
    LOG_ENDING.test(fileName) ||
    2 * count >= lines.filter((line) => !/^\s/.test(line)).length;
  return isLog ? { onFirstLine: stamps[0], fillsCell } : undefined;
}
