import { decodeLatin1, indexOfByte } from '../../base/bytes';
import { SortError } from '../../base/errors';

/** Files that people take for text, by how they start, with what to do about each. */
const SIGNATURES: [start: RegExp, verdict: string][] = [
  [/^504b0304/, 'a zip archive or a workbook. Unpack it, or save it as CSV.'],
  [/^(?:425a683.314159|fd377a585a00|28b52ffd)/, 'compressed, but not with gzip. Unpack it first.'],
  [/^255044462d3/, 'a PDF document, not text. Save its text first.'],
];

/** Cutting these at line feeds would wreck them. A user who gave the format means it, but UTF-16 still needs its name. */
export function refuseBinary(head: Uint8Array, name: string, formatGiven: boolean): void {
  const verdict = verdictOn(head);
  if (!verdict && indexOfByte(head, 0) < 0) return;
  const start = decodeLatin1(head);
  if (/^(?:[^\0]\0){4}|^(?:\0[^\0]){4}/.test(start) && /\n\0|\0\n/.test(start)) {
    throw new SortError('ambiguous', `${name} looks like UTF-16 without a byte order mark.`, {
      option: 'encoding',
      choices: [
        head[0] === 0 ? { value: 'utf16be', label: 'big-endian' } : { value: 'utf16le', label: 'little-endian' },
      ],
    });
  }
  if (formatGiven) return;
  if (verdict) throw new SortError('bad-input', `${name} is ${verdict}`);
  throw new SortError('ambiguous', `${name} holds zero bytes, so it seems to be a binary file and not text.`, {
    option: 'format',
    choices: [{ value: 'lines', label: 'sort it as lines all the same' }],
  });
}

function verdictOn(head: Uint8Array): string | undefined {
  const start = Array.from(head.subarray(0, 8), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return SIGNATURES.find(([signature]) => signature.test(start))?.[1];
}
