import { CLOSE_BRACKET } from '../base/ascii';
import { Bytes, concat, decodeLatin1, decodeUtf8, encodeUtf8 } from '../base/bytes';
import { quote, SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import { MAX_RECORD_BYTES } from '../base/limits';
import { JsonPath } from '../records/formats/json-path';
import { placeIn } from './batch-reader';
import { arraysIn, rankOf, severalArrays, startOfArray } from './detect/json-arrays';
import { Head } from './head';
import type { TextInput } from './sources/text-input';

/** So much of an array shows what it holds. */
const RANKED_BYTES = 2 ** 16;

/** The text around the array of each JSON document of a job. The output has room for the first document's only. */
export class JsonWrapper {
  private head: Uint8Array = new Uint8Array(0);
  private isEmpty = false;
  private rank = 0;
  private first?: { name: string; text: string };
  private readonly fields: string[];

  constructor(private readonly reading: InputSchema) {
    this.fields = reading.keys.flatMap(({ field }) => (field.path ? field.name : []));
  }

  /** Reads an input up to its first element. */
  async takeHead(input: TextInput): Promise<Uint8Array> {
    const { array = [] } = this.reading;
    for (let length = RANKED_BYTES; ; length *= 4) {
      const { bytes, whole } = await Head.of(input, length);
      const text = Bytes.from(bytes);
      const start = startOfArray(text, array);
      if (start !== undefined) {
        this.isEmpty = bytes[start] === CLOSE_BRACKET;
        this.rank = rankOf(text, start, this.fields);
        input.text.skip(start);
        return (this.head = bytes.slice(0, start));
      }
      if (!whole && length < MAX_RECORD_BYTES) continue;
      const lack = array.length > 0 ? `has no array at ${quote(array.join('.'))}` : 'is not a JSON array';
      throw new SortError('bad-input', `${input.listed.name} ${lack}, unlike the first input. Sort it separately.`);
    }
  }

  /** Checks the text after the input's last element, which only now shows what the whole document is. */
  checkTrailer(input: TextInput, trailer: Uint8Array): void {
    const { name } = input.listed;
    const { array = [], arrayGuessed } = this.reading;
    const emptied = concat([this.head, trailer]);
    if (decodeLatin1(trailer).trim() === '') {
      throw new SortError(
        'bad-input',
        `${name} ends before its array does. It is cut off, or lacks a quote or a bracket.`,
      );
    }
    checkJson(this.isEmpty ? emptied : concat([this.head, encodeUtf8('0'), trailer]), input, this.head.length);

    const text = decodeUtf8(emptied).replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1');
    if (this.first && this.first.text !== text) {
      const problem = `The text around the array in ${name} differs from that in ${this.first.name}, and would be lost.`;
      throw new SortError('bad-input', `${problem} Sort them separately, or save only their arrays.`);
    }
    if (this.first) return;
    this.first = { name, text };
    if (!arrayGuessed) return;
    const rest = Bytes.from(emptied);
    const rivals = [...arraysIn(rest)].filter(
      ({ start }) =>
        start > this.head.length + 1 &&
        rest.buffer[start] !== CLOSE_BRACKET &&
        rankOf(rest, start, this.fields) >= this.rank,
    );
    if (rivals.length > 0) throw severalArrays(name, [array, ...rivals.map(({ path }) => path)]);
  }
}

/** Refuses a document that is not valid. Its bytes from `exactTo` on are not where they stand in the input. */
export function checkJson(bytes: Uint8Array, { listed, newline, firstLine }: TextInput, exactTo = Infinity): void {
  try {
    new JsonPath([], 'document').find(Bytes.from(bytes), 0, bytes.length);
  } catch (error) {
    if (!(error instanceof SortError)) throw error;
    const { offset = 0, code, message } = error.failure;
    if (/end of the document/.test(message) && /^[[{]/.test(decodeLatin1(bytes.subarray(offset, offset + 1)))) {
      const remedy = 'Put each on a line of its own, as `jq -c .` does, or all in one array.';
      throw new SortError(code, `${listed.name} holds several JSON documents, one after another. ${remedy}`);
    }
    if (offset >= exactTo) {
      const near = quote(decodeUtf8(bytes.subarray(offset, offset + 40)));
      throw new SortError(code, `In ${listed.name}, after the array, at ${near}: ${message}`);
    }
    const range = { from: 0, to: bytes.length, newline, start: { input: listed.name, line: firstLine } };
    throw new SortError(code, message, { place: placeIn(bytes, range, offset) });
  }
}
