import { LF } from '../../base/ascii';
import { concat, decodeUtf8, encodeUtf8, startsWith } from '../../base/bytes';
import { badOption, quote, SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import { countLines } from '../../base/search';
import type { Source } from '../../platform/files';
import type { Encoding, Platform } from '../../platform/platform';
import { chunksOf, ChunkSource } from './source';

export const UTF8 = 'utf8';

/** UTF-32's mark starts like UTF-16's, so it comes first. */
const BOMS: Record<string, Uint8Array> = {
  utf32le: Uint8Array.of(0xff, 0xfe, 0, 0),
  utf32be: Uint8Array.of(0, 0, 0xfe, 0xff),
  utf16le: Uint8Array.of(0xff, 0xfe),
  utf16be: Uint8Array.of(0xfe, 0xff),
  [UTF8]: Uint8Array.of(0xef, 0xbb, 0xbf),
};

const ALIASES = new Map([
  ['utf8bom', UTF8],
  ['utf8sig', UTF8],
  ['ucs2', 'utf16le'],
]);

/** The byte order mark that `head` starts with. */
export function findBom(head: Uint8Array): { encoding: string; length: number } | undefined {
  for (const encoding in BOMS) {
    const bom = BOMS[encoding];
    if (startsWith(head, bom)) return { encoding, length: bom.length };
  }
  return undefined;
}

/** One spelling for `UTF-8`, `utf8` and VS Code's `utf8bom`. A name without a byte order takes the mark's. */
export function canonicalEncoding(name: string, marked?: string): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9]/g, '');
  if (plain === 'utf16' || plain === 'utf32') return marked?.startsWith(plain) ? marked : `${plain}le`;
  return ALIASES.get(plain) ?? plain;
}

export async function loadEncoding(name: string, platform: Platform): Promise<Encoding> {
  const encoding = await platform.loadEncoding(name);
  if (encoding) return encoding;
  throw badOption('encoding', `There is no encoding ${quote(name)}.`);
}

/** Turns whole records back from UTF-8 into the input's encoding. Undefined when bytes pass through. */
export async function loadEncoder(
  reading: Pick<InputSchema, 'encoding'>,
  platform: Platform,
): Promise<((utf8: Uint8Array) => Uint8Array) | undefined> {
  if (reading.encoding === undefined) return undefined;
  const encoding = await loadEncoding(reading.encoding, platform);
  return (utf8) => encoding.encode(decodeUtf8(utf8));
}

/** The bytes that start each output file, already in its encoding. */
export function bomOf({ bom, encoding = UTF8 }: Pick<InputSchema, 'bom' | 'encoding'>): Uint8Array {
  return bom && Object.hasOwn(BOMS, encoding) ? BOMS[encoding] : new Uint8Array(0);
}

/** Turns `encoding` into UTF-8. A sort only moves records, so bytes that would not be written back as they came fail. */
export async function decode(source: Source, encoding: string, name: string, platform: Platform): Promise<Source> {
  const codec = await loadEncoding(encoding, platform);
  const decoder = codec.decoder();
  // What the decoder has been given and has not answered for: the start of a character.
  let owed: Uint8Array = new Uint8Array(0);
  let line = 1;

  function checked(text: string, last: boolean): Uint8Array {
    const back = codec.encode(text.toWellFormed());
    const utf8 = encodeUtf8(text);
    if (!startsWith(owed, back) || (last && owed.length > back.length)) {
      const same = owed.findIndex((byte, at) => byte !== back[at]);
      line += codec.decoder().write(owed.subarray(0, same)).split('\n').length - 1;
      const message = `This line holds bytes that are not valid ${encoding}, or that would not be written back the same.`;
      throw new SortError('bad-input', message, { option: 'encoding', place: { input: name, line } });
    }
    owed = owed.subarray(back.length);
    line += countLines(utf8, LF);
    return utf8;
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunksOf(source)) {
      owed = owed.length === 0 ? chunk : concat([owed, chunk]);
      yield checked(decoder.write(chunk), false);
    }
    yield checked(decoder.end() ?? '', true);
  }
  return new ChunkSource(chunks(), () => source.close());
}
