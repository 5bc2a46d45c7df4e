import { greatest } from 'd3-array';
import { LF } from '../../base/ascii';
import { Bytes, decodeLatin1, decodeUtf8 } from '../../base/bytes';
import { quote, SortError } from '../../base/errors';
import { MAX_RECORD_BYTES } from '../../base/limits';
import { beforeSpace, delimiterAfter, json, nextElement } from '../../records/formats/json';
import { JsonPath } from '../../records/formats/json-path';
import type { Head } from '../head';
import { checkJson } from '../json-wrapper';
import { type Clues, type Detector, Evidence, type Proposal } from './detector';
import { dottedPath } from './fields';
import { arraysIn, type JsonArray, Rank, rankOf, severalArrays, startOfArray, whichArray } from './json-arrays';
import { jsonFields } from './json-fields';
import { Sample, SampleRecords } from './sample';

const ENDING = /\.(?:geo)?json(?:\.\w+)?$/i;
const GAPS_SEEN = 20;
const LOOK_BYTES = 2 ** 15;
/** A first line that is no longer may turn out to be one of many. */
const LONG_LINE_BYTES = 2 ** 20;

export function isObjectLine(line: string): boolean {
  return /^\s*\{\s*".*\}\s*$/s.test(line);
}

export const jsonlDetector: Detector = {
  format: 'jsonl',
  label: 'sort its lines by a JSON field',
  ending: /\.(?:jsonl|ndjson)(?:\.(?:gz|bz2|xz|zst))?$/i,

  evidence({ sample: { lines }, fields }) {
    const areObjects = fields.length > 0 && lines.length > 0 && lines.every(isObjectLine);
    return areObjects ? Evidence.confirmed : Evidence.none;
  },

  propose: ({ fields }) => ({
    layout: { format: 'jsonl' },
    fields: (records, most) => jsonFields(records, most, fields),
  }),
};

export const jsonDetector: Detector = {
  format: 'json',
  label: "sort its array's elements",
  takes: ['array'],

  evidence({ sample, options, queue }) {
    // In a file that is named JSON Lines, an array on one line is a row.
    const areLines = queue.listed.some(({ name }) => jsonlDetector.ending?.test(name));
    const heads = sample.heads.filter(
      ({ bytes }) => !areLines || /^[[{]\r?\n/.test(decodeLatin1(bytes.subarray(0, 3))),
    );
    return options.array !== undefined || heads.some(isDocument) ? Evidence.certain : Evidence.none;
  },

  async propose(clues) {
    let { sample } = clues;
    const first = sample.heads.at(0);
    if (first && !first.whole && !first.bytes.includes(LF) && clues.options.format !== 'json') {
      const longer = await Sample.take(clues.queue, LONG_LINE_BYTES);
      if (!isDocument(longer.heads[0])) return { ...(await jsonlDetector.propose(clues)), sample: longer };
    }
    for (;;) {
      const head = sample.heads.at(0);
      if (!head) return proposal(clues, sample, []);
      const array = chooseArray(head, head.whole || head.bytes.length >= MAX_RECORD_BYTES, clues);
      if (array) return proposal(clues, sample, array.path);
      sample = await Sample.take(clues.queue, Math.min(8 * head.bytes.length, MAX_RECORD_BYTES));
    }
  },
};

/** Its first line is JSON that stays open, or it is one line. Several closed lines are JSON Lines. */
function isDocument({ bytes, whole, input }: Head): boolean {
  const isNamed = ENDING.test(input.listed.name);
  const start = decodeLatin1(bytes.subarray(0, 256));
  // A document below a comment or in a code fence is refused, rather than taken for lines.
  if (!/^\s*[[{]/.test(start)) return isNamed && /^\s*[/`]/.test(start);
  const text = decodeLatin1(bytes.subarray(0, LONG_LINE_BYTES)).trim();
  const lineEnd = text.search(/[\r\n]/);
  const structure = text
    .slice(0, lineEnd < 0 ? LOOK_BYTES : lineEnd)
    .replace(/"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)|true|false|null|NaN|Infinity|[a-zNI]+$/g, '');
  if (/[^[\]{}\s,:\d.eE+-]/.test(structure)) return isNamed && (lineEnd < 0 || /^[[{]\s*\//.test(text));
  if (lineEnd < 0) return isNamed || !whole || holdsRecords(Bytes.from(bytes));
  const count = (brackets: RegExp): number => structure.match(brackets)?.length ?? 0;
  const goesOn = isNamed || /^\s*(?:[[\]{}",\d/-]|true|false|null|NaN)/.test(text.slice(lineEnd, lineEnd + 256));
  return count(/[[{]/g) > count(/[\]}]/g) && goesOn;
}

/** Whether one line is an array, or an object with an array of objects. Another object is a JSON line. */
function holdsRecords(text: Bytes): boolean {
  try {
    new JsonPath([], 'document').find(text, 0, text.length);
  } catch {
    return false;
  }
  return [...arraysIn(text)].some(({ path, start }) => path.length === 0 || rankOf(text, start, []) === Rank.objects);
}

/** Undefined if it takes more of the document to tell, and `last` does not say that there is no more. */
function chooseArray({ bytes, input, whole }: Head, last: boolean, { options, fields }: Clues): JsonArray | undefined {
  const { name } = input.listed;
  const text = Bytes.from(bytes);
  const wanted = dottedPath(options.array ?? '');
  const arrays: JsonArray[] = [];
  for (const array of arraysIn(text, wanted)) {
    const showsTwo = (): boolean => json.cut(text, array.start, text.length, input.newline) > array.start;
    if (array.path.join('.') === wanted) return last || showsTwo() ? array : undefined;
    arrays.push(array);
  }
  const ranks = arrays.map(({ start }) => rankOf(text, start, fields));
  const best = ranks.reduce((one, other) => Math.max(one, other), 0);
  const leaders = arrays.filter((_, index) => ranks[index] === best);
  if (!last && (wanted !== '' || best < (fields.length > 0 ? Rank.keys : Rank.objects))) return undefined;
  if (wanted === '' && leaders.length === 1) return leaders[0];

  if (whole) checkJson(bytes, input);
  const paths = (wanted === '' ? leaders : arrays).map(({ path }) => path);
  if (wanted !== '') throw whichArray('bad-option', `${name} has no array at ${quote(wanted)}.`, paths);
  if (paths.length > 0) throw severalArrays(name, paths);
  const remedy = "To order an object's members, use Sort in Place in the editor.";
  throw new SortError('bad-input', `${name} is a JSON document with no array to sort. ${remedy}`);
}

function proposal({ options, fields }: Clues, sample: Sample, array: string[]): Proposal {
  const texts = sample.heads.map(({ bytes }) => Bytes.from(bytes));
  const starts = texts.map((text) => startOfArray(text, array) ?? text.length);
  const arrayGuessed = array.length > 0 && options.array === undefined;
  const separator = texts.length > 0 ? separatorIn(texts[0], starts[0]) : ',';
  return {
    layout: { format: 'json', array, separator, ...(arrayGuessed && { arrayGuessed }) },
    sample,
    records: new SampleRecords(sample, json, starts),
    fields: (records, most) => jsonFields(records, most, fields),
  };
}

/** What most often stands between the first elements. With fewer than two, a comma and the blanks after the bracket. */
function separatorIn(text: Bytes, start: number): string {
  const { buffer, length } = text;
  const gaps: string[] = [];
  for (let at = start, next; at < length && gaps.length < GAPS_SEEN; at = next) {
    const delimiter = delimiterAfter(text, at, length);
    next = nextElement(buffer, delimiter, length);
    if (next < length) gaps.push(decodeUtf8(buffer.subarray(beforeSpace(buffer, at, delimiter), next)));
  }
  const commonest = greatest(gaps, (gap) => gaps.filter((other) => other === gap).length);
  return commonest ?? `,${decodeUtf8(buffer.subarray(beforeSpace(buffer, 0, start), start))}`;
}
