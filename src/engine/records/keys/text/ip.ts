import {
  CLOSE_BRACKET,
  COLON,
  DOT,
  hexValue,
  isDigit,
  OPEN_BRACKET,
  skipDigits,
  SLASH,
  valueOfDigits,
  ZERO,
} from '../../../base/ascii';
import type { Bytes } from '../../../base/bytes';
import { ignoringPadding, type KeyType } from '../key-type';
import { writeText } from './text';

// A key is the family, the address, what kind of suffix it has, the suffix, and for IPv6 the zone.
const V4 = 4;
const V6 = 6;
const BARE = 0;
const PREFIX = 1;
const PORT = 2;

const PERCENT = 0x25;
const FAILED = -1;

function writeIp(source: Bytes, start: number, end: number, key: Bytes): boolean {
  key.reserve(20);
  const bytes = source.buffer;
  const out = key.buffer;
  const head = key.length;

  let i = putV4(bytes, start, end, out, head + 1);
  if (i !== FAILED) {
    out[head] = V4;
    return writeSuffix(bytes, i, end, 32, key, head + 5);
  }

  out[head] = V6;
  const bracketed = bytes[start] === OPEN_BRACKET;
  const zoneStart = (i = putV6(bytes, bracketed ? start + 1 : start, end, out, head + 1));
  if (i === FAILED) return false;
  if (bytes[i] === PERCENT) while (i < end && bytes[i] !== CLOSE_BRACKET && bytes[i] !== SLASH) i++;
  const zoneEnd = i;
  // Without brackets, a port could not be told from a group.
  if (bracketed ? i === end || bytes[i++] !== CLOSE_BRACKET : i < end && bytes[i] === COLON) return false;
  return writeSuffix(bytes, i, end, 128, key, head + 17) && writeText(source, zoneStart, zoneEnd, key);
}

/** Writes four bytes at `at`. Returns where the address ends in `bytes`. */
function putV4(bytes: Uint8Array, i: number, end: number, out: Uint8Array, at: number): number {
  for (let octet = 0; octet < 4; octet++) {
    if (octet > 0 && bytes[i++] !== DOT) return FAILED;
    const from = i;
    let value = 0;
    for (; i < end && isDigit(bytes[i]); i++) value = 10 * value + bytes[i] - ZERO;
    if (i === from || i > from + 3 || value > 255) return FAILED;
    out[at + octet] = value;
  }
  return i;
}

/** Writes sixteen bytes at `at`. Returns where the address ends in `bytes`. */
function putV6(bytes: Uint8Array, i: number, end: number, out: Uint8Array, at: number): number {
  const full = at + 16;
  let gapAt = -1;
  for (let first = true; at < full; first = false) {
    if (gapAt < 0 && i + 1 < end && bytes[i] === COLON && bytes[i + 1] === COLON) {
      gapAt = at;
      i += 2;
      if (i === end || hexValue(bytes[i]) < 0) break;
    } else if (!first) {
      if (i === end || bytes[i] !== COLON) break;
      i++;
    }
    const from = i;
    let group = 0;
    for (; i < end && i < from + 4 && hexValue(bytes[i]) >= 0; i++) group = (group << 4) | hexValue(bytes[i]);
    if (i === from) return FAILED;
    if (i < end && bytes[i] === DOT) {
      i = putV4(bytes, from, end, out, at);
      at += 4;
      break;
    }
    out[at++] = group >> 8;
    out[at++] = group;
  }
  if (gapAt < 0) return at === full ? i : FAILED;
  if (at >= full) return FAILED;
  for (let to = full - 1; to >= gapAt; to--) out[to] = at > gapAt ? out[--at] : 0;
  return i;
}

/** Ends the key at `at` with the `/24` or `:80` in `bytes[start, end)`, or with the lack of one. */
function writeSuffix(bytes: Uint8Array, start: number, end: number, bits: number, key: Bytes, at: number): boolean {
  if (start === end) {
    key.buffer[at] = BARE;
    key.length = at + 1;
    return true;
  }
  const limit = bytes[start] === SLASH ? bits : bytes[start] === COLON ? 0xffff : -1;
  if (start + 1 === end || skipDigits(bytes, start + 1, end) < end) return false;
  const value = valueOfDigits(bytes, start + 1, end);
  if (value > limit) return false;
  key.buffer[at] = bytes[start] === SLASH ? PREFIX : PORT;
  key.view.setUint16(at + 1, value);
  key.length = at + 3;
  return true;
}

export const ip: KeyType = () => ignoringPadding(writeIp);
