import type Iconv from 'iconv-lite';
import { quote, SortError } from '../errors';
import type { Reading } from '../reading';

export const UTF8 = 'utf8';

/** UTF-32's mark starts like UTF-16's, so it comes first. */
const BOMS: Record<string, Buffer> = {
  utf32le: Buffer.of(0xff, 0xfe, 0, 0),
  utf32be: Buffer.of(0, 0, 0xfe, 0xff),
  utf16le: Buffer.of(0xff, 0xfe),
  utf16be: Buffer.of(0xfe, 0xff),
  [UTF8]: Buffer.of(0xef, 0xbb, 0xbf),
};

const ALIASES = new Map([
  ['utf8bom', UTF8],
  ['utf8sig', UTF8],
  ['ucs2', 'utf16le'],
]);

/** The byte order mark that `head` starts with. */
export function findBom(head: Buffer): { encoding: string; length: number } | undefined {
  for (const encoding in BOMS) {
    const bom = BOMS[encoding];
    if (bom.every((byte, at) => head[at] === byte)) return { encoding, length: bom.length };
  }
  return undefined;
}

/** One spelling for `UTF-8`, `utf8` and VS Code's `utf8bom`. A name without a byte order takes the mark's. */
export function canonicalEncoding(name: string, marked?: string): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9]/g, '');
  if (plain === 'utf16' || plain === 'utf32') return marked?.startsWith(plain) ? marked : `${plain}le`;
  return ALIASES.get(plain) ?? plain;
}

export async function loadIconv(encoding: string): Promise<typeof Iconv> {
  const { default: iconv } = await import('iconv-lite');
  if (iconv.encodingExists(encoding)) return iconv;
  throw new SortError('bad-option', `There is no encoding ${quote(encoding)}.`, { option: 'encoding' });
}

/** Turns whole records back from UTF-8 into the input's encoding. Undefined when bytes pass through. */
export async function loadEncoder({
  encoding,
}: Pick<Reading, 'encoding'>): Promise<((utf8: Uint8Array) => Uint8Array) | undefined> {
  if (encoding === undefined) return undefined;
  const iconv = await loadIconv(encoding);
  return (utf8) => iconv.encode(Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length).toString(), encoding);
}

/** The bytes that start each output file, already in its encoding. */
export function bomOf({ bom, encoding = UTF8 }: Pick<Reading, 'bom' | 'encoding'>): Uint8Array {
  return bom && Object.hasOwn(BOMS, encoding) ? BOMS[encoding] : new Uint8Array(0);
}
