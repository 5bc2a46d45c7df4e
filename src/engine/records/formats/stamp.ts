import { CLOSE_BRACKET, COLON, CR, isLetter, LF, OPEN_BRACKET, skipDigits, SPACE } from '../../base/ascii';
import type { Bytes } from '../../base/bytes';
import { findByte, findEither } from '../../base/search';
import { DateScanner } from '../keys/date/date-scanner';

/** A stamp lies within this many bytes of its line's start, so the rest of a line never decides whether it has one. */
export const STAMP_WINDOW = 256;

const [ESCAPE, LESS] = [0x1b, 0x3c];

/** Finds a log line's time stamp. Reading it is the `date` key type's job. */
export class StampFinder {
  /** The stamp that `find` last found. */
  start = 0;
  end = 0;
  private readonly date = new DateScanner();

  /** Whether the line at `start` is stamped. */
  find({ buffer, view }: Bytes, start: number, end: number): boolean {
    end = Math.min(end, start + STAMP_WINDOW);
    // A terminal's colour code ends with its first letter.
    while (start < end && buffer[start] === ESCAPE) while (start < end && !isLetter(buffer[start++]));
    if (start === end || buffer[start] <= SPACE) return false;
    if (buffer[start] === OPEN_BRACKET) start++;
    if (this.take(buffer, start, end) || this.take(buffer, prefixEnd(buffer, start, end), end)) return true;
    // A web server writes the client and the user first.
    const bracket = findByte(view, start, findEither(view, start, end, LF, CR), OPEN_BRACKET);
    return buffer[bracket] === OPEN_BRACKET && this.take(buffer, bracket + 1, end) && this.date.month > 0;
  }

  private take(buffer: Uint8Array, start: number, end: number): boolean {
    this.start = start;
    this.end = this.date.stampEnd(buffer, start, end);
    return this.end >= 0;
  }
}

/** Passes syslog's `<34>1 `, or a level such as `INFO] `. */
function prefixEnd(buffer: Uint8Array, at: number, end: number): number {
  if (buffer[at] === LESS) {
    at = skipDigits(buffer, at + 1, end) + 1;
    return buffer[at + 1] === SPACE ? at + 2 : at;
  }
  while (at < end && isLetter(buffer[at])) at++;
  while (at < end && (buffer[at] === SPACE || buffer[at] === COLON || buffer[at] === CLOSE_BRACKET)) at++;
  return buffer[at] === OPEN_BRACKET ? at + 1 : at;
}
