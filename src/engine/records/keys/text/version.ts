import { DOT, isDigit, isLetter, LOWER, MINUS, PLUS, skipDigits, ZERO } from '../../../base/ascii';
import { type Bytes, decodeLatin1 } from '../../../base/bytes';
import { ignoringPadding, type KeyType } from '../key-type';
import { putDigitRun } from './natural';

// In sort order. Numbers start with an ASCII digit, between `RELEASE` and `WORD`.
const END = 0x00;
const PRERELEASE = 0x01;
const RELEASE = 0x02;
const WORD = 0x40;

const LETTER_V = 0x76;

const TILDE = 0x7e;
/** The words that mark a pre-release without a hyphen, as Python's and Ruby's versions have them. `1.1.1k` is none. */
const STAGE = /^\.?(?:(dev)|alpha|beta|rc|preview|pre|[ab](?=\d))(?![a-z])/i;

/** With `semver`, a pre-release needs its hyphen. */
function writeVersion(source: Bytes, start: number, end: number, key: Bytes, semver = false): boolean {
  key.reserve(4 * (end - start));
  const bytes = source.buffer;
  const out = key.buffer;
  let i = (bytes[start] | LOWER) === LETTER_V ? start + 1 : start;
  let at = key.length;

  // Zeros at the end are left out, so that 1.2 equals 1.2.0.
  for (let next = at; ; i++) {
    const runEnd = skipDigits(bytes, i, end);
    if (runEnd === i) return false;
    const head = next;
    next = putDigitRun(bytes, i, runEnd, out, head);
    if (out[head] !== ZERO) at = next;
    i = runEnd;
    if (i === end || bytes[i] !== DOT || !isDigit(bytes[i + 1])) break;
  }

  if (i < end && bytes[i] === MINUS) {
    out[at++] = PRERELEASE;
    do {
      const from = i + 1;
      i = skipIdentifier(bytes, from, end);
      if (i === from) return false;
      at = putIdentifier(bytes, from, i, out, at);
    } while (i < end && bytes[i] === DOT);
    out[at++] = END;
  } else if (i < end && bytes[i] !== PLUS && !semver) {
    const stage = bytes[i] === TILDE ? [] : STAGE.exec(decodeLatin1(bytes.subarray(i, end)));
    if (!stage) return false;
    out[at++] = PRERELEASE;
    // A number sorts before any word, as a development release does before an alpha.
    if (stage[1]) out[at++] = ZERO;
    for (let from = i; i < end && bytes[i] !== PLUS; from = i) {
      if (isDigit(bytes[i])) i = skipDigits(bytes, i, end);
      else while (i < end && isLetter(bytes[i])) i++;
      if (i > from) at = putIdentifier(bytes, from, i, out, at);
      else if (bytes[i] === DOT || bytes[i] === MINUS || bytes[i] === TILDE) i++;
      else return false;
    }
    out[at++] = END;
  } else {
    out[at++] = RELEASE;
  }

  // Build metadata has no bearing on precedence.
  if (i < end && bytes[i] !== PLUS) return false;
  key.length = at;
  return true;
}

function skipIdentifier(bytes: Uint8Array, from: number, end: number): number {
  while (from < end && (isLetter(bytes[from]) || isDigit(bytes[from]) || bytes[from] === MINUS)) from++;
  return from;
}

function putIdentifier(bytes: Uint8Array, start: number, end: number, out: Uint8Array, at: number): number {
  if (skipDigits(bytes, start, end) === end) return putDigitRun(bytes, start, end, out, at);
  out[at++] = WORD;
  for (let i = start; i < end; i++) out[at++] = bytes[i];
  out[at] = END;
  return at + 1;
}

/** `finite` marks the keys of a report of version 1, which knew only semantic versions. */
export const version: KeyType = ({ finite }) =>
  ignoringPadding((source, start, end, key) => writeVersion(source, start, end, key, finite));
