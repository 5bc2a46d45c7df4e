import { CR, LF } from '../../base/ascii';
import { decodeLatin1, indexOfByte } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import { MAX_RECORD_BYTES } from '../../base/limits';
import { type Newline, newlineOf } from '../../base/search';
import { useTimeLimit } from '../../base/time-limit';
import type { Platform } from '../../platform/platform';
import { refuseBinary, refuseContainer } from './binary';
import { compressionNamed, compressionShown } from './compression';
import { canonicalEncoding, decode, findBom, UTF8 } from './encoding';
import type { Listed } from './list';
import { Lookahead } from './lookahead';
import { openSource } from './source';

export interface OpenSettings {
  platform: Platform;
  /** Overrides the editor's. */
  encoding?: string;
  signal?: AbortSignal;
  /** The output replaces an input. */
  replacing?: boolean;
  /** False if the format is to be guessed, for which the input must look like text. */
  formatGiven?: boolean;
  zeroTerminated?: boolean;
}

/** One open input as UTF-8 (or as bytes that pass through), just past its byte order mark. */
export interface TextInput {
  listed: Listed;
  /** Of the input as stored, before it is inflated and decoded. */
  stored: Lookahead;
  text: Lookahead;
  empty: boolean;
  encoding?: string;
  bom: boolean;
  /** Absent when the input has no line end. */
  eol?: InputSchema['eol'];
  newline: Newline;
  /** The line that `text` is at before it is read. */
  firstLine: number;
}

const HEAD_BYTES = 4000;
/** So many bytes without an LF show that CR ends an input's lines. */
const CR_LOOK_BYTES = 2 ** 20;

export async function openText(listed: Listed, settings: OpenSettings): Promise<TextInput> {
  const { platform, encoding: chosen, signal, replacing } = settings;
  const { name } = listed;
  useTimeLimit(platform.timeLimit);
  const stored = new Lookahead(openSource(listed, platform.files, signal));
  let text = stored;
  try {
    const named = listed.kind === 'text' ? undefined : compressionNamed(name);
    const compression = compressionShown(await text.peek(HEAD_BYTES)) ?? named;
    if (compression) {
      if (replacing && named !== 'gzip') {
        const message = `${name} is compressed with ${compression}, but output is plain. Write the result elsewhere.`;
        throw new SortError('bad-input', message);
      }
      text = new Lookahead(platform.decompress(compression, text, name));
    }
    const head = await text.peek(HEAD_BYTES);
    const bom = findBom(head);
    const encoding = listed.kind === 'text' ? UTF8 : encodingOf(listed, chosen, bom?.encoding);
    if (listed.kind !== 'text') refuseContainer(head, name);
    if (encoding === UTF8 && listed.kind !== 'text' && !settings.zeroTerminated)
      refuseBinary(head, name, settings.formatGiven ?? true);
    text.skip(bom?.length ?? 0);
    if (encoding !== UTF8) text = new Lookahead(await decode(text, encoding, name, platform));
    const eol = settings.zeroTerminated ? ('\0' as InputSchema['eol']) : await findLineEnd(text);
    return {
      listed,
      stored,
      text,
      empty: text.ahead.length === 0,
      encoding: encoding === UTF8 ? undefined : encoding,
      bom: bom !== undefined,
      eol,
      newline: newlineOf({ eol: eol ?? '\n' }),
      firstLine: listed.kind === 'text' ? listed.firstLine : 1,
    };
  } catch (error) {
    text.close();
    throw error;
  }
}

export function isGzip(head: Uint8Array): boolean {
  return compressionShown(head) === 'gzip';
}

function encodingOf(listed: Listed, chosen?: string, marked?: string): string {
  if (chosen === undefined) {
    return marked ?? ('encoding' in listed && listed.encoding ? canonicalEncoding(listed.encoding) : UTF8);
  }
  const encoding = canonicalEncoding(chosen, marked);
  if (marked === undefined || marked === encoding) return encoding;
  const message = `${listed.name} starts with the byte order mark of ${marked}, but is to be read as ${encoding}.`;
  throw new SortError('bad-input', message, { option: 'encoding' });
}

const QUOTED_CELL = /(?<=^|[\r\n\t,;|]) *(?:"[^"]*(?:"|$))+/g;

/** The first line's ending. CR alone ends lines only where LF never does, outside a spreadsheet's quoted cells. */
async function findLineEnd(text: Lookahead): Promise<InputSchema['eol'] | undefined> {
  for (let length = HEAD_BYTES; ; length *= 8) {
    const head = await text.peek(Math.min(length, MAX_RECORD_BYTES + HEAD_BYTES));
    const cr = indexOfByte(head, CR);
    // A stray CR in a long first line would pass for a line end, so it takes a good look past it to say so.
    const seenEnough = text.seesEnd || length > MAX_RECORD_BYTES || (cr >= 0 && head.length - cr > CR_LOOK_BYTES);
    const eol = lineEndIn(head, seenEnough);
    if (eol || seenEnough) return eol;
  }
}

/** Throws if some records of an input whose lines seemed to end with CR show that they do not. */
export function checkLineEnds({ newline, listed }: TextInput, records: Uint8Array): void {
  // Formats take a CR at a line's end for a part of the line end, and it would be lost.
  if (newline === 0 && indexOfByte(records, CR) >= 0 && /\r(?:\0|$)/.test(decodeLatin1(records))) {
    throw new SortError('bad-input', `A record of ${listed.name} ends with a CR, which would be lost. Remove it.`);
  }
  if (newline !== CR || indexOfByte(records, LF) < 0) return;
  if (!decodeLatin1(records).replace(QUOTED_CELL, '').includes('\n')) return;
  throw new SortError(
    'bad-input',
    `${listed.name} starts with lines that end with CR, and has an LF further on. Give it one kind of line end.`,
  );
}

/** Unless this head is `enough`, only an ending with LF is an answer. */
function lineEndIn(head: Uint8Array, enough: boolean): InputSchema['eol'] | undefined {
  if (indexOfByte(head, CR) < 0) return head.includes(LF) ? '\n' : undefined;
  const whole = decodeLatin1(head);
  const eol = firstLineEnd(whole.replace(QUOTED_CELL, '"'));
  if (enough) return eol ?? firstLineEnd(whole);
  return eol === '\r' ? undefined : eol;
}

function firstLineEnd(text: string): InputSchema['eol'] | undefined {
  const lf = text.indexOf('\n');
  if (lf >= 0) return text[lf - 1] === '\r' ? '\r\n' : '\n';
  return text.includes('\r') ? '\r' : undefined;
}
