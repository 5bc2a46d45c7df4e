import { decodeLatin1, indexOfByte } from '../../base/bytes';
import { question, SortError } from '../../base/errors';
import { compressionShown, hexOfStart } from './compression';

const UNPACK = 'Unpack it first.';
const EXPORT = 'Export it as text, such as CSV or JSON Lines.';

/** By how they start, in hex. A signature of letters counts only with the control byte after it. */
const CONTAINERS: [start: RegExp, verdict: string][] = [
  [/^504b0304/, 'a zip archive or a workbook. Unpack it, or save it as CSV.'],
  [/^d0cf11e0a1b11ae1/, 'an Office document. Save it as CSV.'],
  [/^377abcaf271c/, `a 7z archive. ${UNPACK}`],
  [/^526172211a07/, `a RAR archive. ${UNPACK}`],
  [/^(?:04224d18|02214c18)/, `compressed with lz4. ${UNPACK}`],
  [/^4c5a495001/, `compressed with lzip. ${UNPACK}`],
  [/^5d0000..0[0-4](?:ff|.{12}00)/, `compressed with lzma. ${UNPACK}`],
  [/^894c5a4f00/, `compressed with lzop. ${UNPACK}`],
  [/^ff060000734e61507059/, `compressed with Snappy. ${UNPACK}`],
  [/^1f9d/, `compressed with compress. ${UNPACK}`],
  [/^5041523115/, `a Parquet file. ${EXPORT}`],
  [/^4f626a01/, `an Avro file. ${EXPORT}`],
  [/^4152524f573100/, `an Arrow file. ${EXPORT}`],
  [/^53455106/, `a Hadoop SequenceFile. ${EXPORT}`],
  [/^53514c69746520666f726d6174203300/, `an SQLite database. ${EXPORT}`],
];

/** No format can read these. `head` is what is left once any compression is undone. */
export function refuseContainer(head: Uint8Array, name: string): void {
  const hex = hexOfStart(head);
  let verdict = CONTAINERS.find(([start]) => start.test(hex))?.[1];
  if (/^ustar(?: {2})?\0/.test(decodeLatin1(head.subarray(257, 265)))) verdict = `a tar archive. ${UNPACK}`;
  if (compressionShown(head)) verdict = `compressed twice. ${UNPACK}`;
  if (verdict) throw new SortError('bad-input', `${name} is ${verdict}`);
}

/** Cutting these at line feeds would wreck them. A user who gave the format means it, but UTF-16 still needs its name. */
export function refuseBinary(head: Uint8Array, name: string, formatGiven: boolean): void {
  const isPdf = /^%PDF-\d/.test(decodeLatin1(head.subarray(0, 6)));
  if (!isPdf && indexOfByte(head, 0) < 0) return;
  const start = decodeLatin1(head);
  if (/^(?:[^\0]\0){4}|^(?:\0[^\0]){4}/.test(start) && /\n\0|\0\n/.test(start)) {
    const message = `${name} looks like UTF-16 without a byte order mark.`;
    throw question('encoding', message, head[0] === 0 ? { utf16be: 'big-endian' } : { utf16le: 'little-endian' });
  }
  if (formatGiven) return;
  if (isPdf) throw new SortError('bad-input', `${name} is a PDF document, not text. Save its text first.`);
  const message = `${name} holds zero bytes, so it seems to be a binary file and not text.`;
  throw question('format', message, { lines: 'sort it as lines all the same' });
}
