import { SortError } from '../../errors';
import { loadIconv } from '../encoding';
import { countLines, LF } from '../search';
import { ChunkSource, chunksOf, type Source } from './source';

/** Turns `encoding` into UTF-8. A sort only moves records, so bytes that would not be written back as they came fail. */
export async function decode(source: Source, encoding: string, name: string): Promise<Source> {
  const iconv = await loadIconv(encoding);
  const decoder = iconv.getDecoder(encoding, { stripBOM: false });
  // What the decoder has been given and has not answered for: the start of a character.
  let owed: Buffer = Buffer.alloc(0);
  let line = 1;

  function checked(text: string, last: boolean): Buffer {
    const back = iconv.encode(text.toWellFormed(), encoding);
    const utf8 = Buffer.from(text);
    if (!(last ? owed : owed.subarray(0, back.length)).equals(back)) {
      const same = owed.findIndex((byte, at) => byte !== back[at]);
      line += iconv.decode(owed.subarray(0, same), encoding).split('\n').length - 1;
      const message = `This line holds bytes that are not valid ${encoding}, or that would not be written back the same.`;
      throw new SortError('bad-input', message, { option: 'encoding', place: { input: name, line } });
    }
    owed = owed.subarray(back.length);
    line += countLines(utf8, LF);
    return utf8;
  }

  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of chunksOf(source)) {
      owed = owed.length === 0 ? chunk : Buffer.concat([owed, chunk]);
      yield checked(decoder.write(chunk), false);
    }
    yield checked(decoder.end() ?? '', true);
  }
  return new ChunkSource(chunks(), () => source.close());
}
