import { sum } from 'd3-array';
import { SortError } from '../../base/errors';
import type { Field, InputSchema, Key } from '../../base/input-schema';
import { type KeySpec, parseKeySpec } from '../../base/key-spec';
import type { JobOptions } from '../../base/options';
import { countLines } from '../../base/search';
import { createFormat } from '../../records/formats/create-format';
import { TIMESTAMP } from '../../records/formats/log';
import { guessKey, isMissing } from '../../records/keys/guess';
import type { Hints } from '../../records/keys/key-type';
import { findPreamble, hasPreamble } from '../preamble';
import type { InputQueue } from '../sources/input-queue';
import { type Fields, resolveField, tableFields, WHOLE_RECORD } from './fields';
import { isUnitsRow } from './header';
import { JsonFields } from './json-fields';
import { type GuessedLayout, guessLayout, type Purpose } from './layout';
import { Sample, SampleRecords } from './sample';

/** Every job pays for the first sample. The second is for when the first leaves a key in doubt. */
const FIRST_LOOK = { bytes: 32 * 1024, records: 500 };
const CLOSER_LOOK = { bytes: 4 * 2 ** 20, records: Infinity };
/** Each value that is looked at becomes a string, so very short lines shorten the closer look. */
const CLOSER_LOOK_LINES = 2 ** 18;

/** Finding a row's nth word takes n steps, so only so many of its numbers become keys. */
const MAX_ROW_KEYS = 100;

/** A reading, and what it was guessed from. */
export interface Guess {
  reading: InputSchema;
  records: SampleRecords;
  /** The fields that hold one value each. */
  fields: Field[];
  /** Whether a longer sample might settle something. */
  inDoubt: boolean;
}

export async function guessReading(queue: InputQueue, options: JobOptions, purpose: Purpose): Promise<Guess> {
  const look = async (sample: Sample, most: number): Promise<Guess> => {
    const guess = guessFrom(sample, most, queue, options, purpose);
    if (guess.reading.format !== 'log' || sample.whole || queue.listed.length === 1) return guess;
    // Logs that are merged come from different programs and months, so the first does not speak for the others.
    const wider = await sample.withLaterInputs(queue);
    return guessFrom(wider, most, queue, { ...options, format: 'log' }, purpose);
  };
  const sample = await Sample.take(queue, FIRST_LOOK.bytes);
  try {
    const guess = await look(sample, FIRST_LOOK.records);
    if (!guess.inDoubt || (sample.whole && guess.records.count <= FIRST_LOOK.records)) return guess;
  } catch (error) {
    // A field that the first records lack may turn up in later ones.
    if (!(error instanceof SortError) || error.code !== 'bad-option') throw error;
  }
  const lines = sum(sample.heads, ({ bytes, input }) => countLines(bytes, input.newline));
  const bytes = Math.min(CLOSER_LOOK.bytes, Math.ceil((CLOSER_LOOK_LINES * FIRST_LOOK.bytes) / (lines + 1)));
  return look(await Sample.take(queue, bytes), CLOSER_LOOK.records);
}

function guessFrom(sample: Sample, most: number, queue: InputQueue, options: JobOptions, purpose: Purpose): Guess {
  const specs = options.keys?.map(parseKeySpec) ?? [];
  const hashField = options.hashField?.toString();
  const named = [...specs.map(({ field }) => field), hashField ?? '0'].filter((field) => !/^0+$/.test(field));
  const {
    width = 0,
    rowNumbers,
    ...layout
  } = guessLayout(sample, { options, fields: named, listed: queue.listed, ...purpose });
  const { format, delimiter, columns } = layout;

  const starts = sample.heads.map((head) =>
    hasPreamble(layout) ? (findPreamble(head, layout, head.whole)?.end ?? head.bytes.length) : 0,
  );
  const records = new SampleRecords(sample, createFormat(layout), starts);
  if (columns && delimiter) records.dropFirst((row) => isUnitsRow(row, delimiter));
  const json = format === 'jsonl' ? new JsonFields(named) : undefined;
  if (json) for (const line of records.texts(most / 5)) json.add(line);
  const known = json ? [...json.fields.values()] : format === 'log' ? [TIMESTAMP] : tableFields(columns ?? [], width);
  const fields: Fields = { format, known, empty: records.count === 0 && !columns };
  // A broken line is better news than a field that seems to be missing.
  if (json && known.length === 0) records.values(WHOLE_RECORD, most);

  let inDoubt = records.count < 2 && !sample.whole;
  const keys = (specs.length > 0 ? specs : [defaultKey(layout)])
    .flatMap((spec) => spreadOverRow(spec, rowNumbers))
    .map((spec): Key => {
      const field = resolveField(spec.field, fields, 'keys', columns);
      const values = records.values(field, most).filter((value) => !isMissing(value));
      if (field === TIMESTAMP && values.length === 0 && sample.lines.length > 0) throw noStamps();
      const implied: Hints['type'] = format === 'numbers' ? 'number' : field === TIMESTAMP ? 'date' : 'auto';
      const type = spec.type === 'auto' ? implied : spec.type;
      const common = { field, descending: spec.descending, ...(spec.type === 'auto' && { guessed: true }) };
      if ((type === 'auto' || type === 'number') && json?.areNumbers(field, values)) {
        return { ...common, type: 'number', spelling: { decimal: '.' } };
      }
      const hints: Hints = { type, locale: options.locale, delimiter, words: format === 'numbers' };
      // Where there is no record to say what the key is, any boundaries do.
      const shown = sample.whole && records.count === 0 ? (options.boundaries ?? []).map(String) : values;
      const key = { ...common, ...guessKey(shown, hints) };
      inDoubt ||= isInDoubt(key, type, values);
      return key;
    });

  const first = sample.heads.at(0);
  const preamble = first?.bytes.subarray(0, starts[0]);
  const reading: InputSchema = {
    ...layout,
    ...(json && { columns: known.map(({ name }) => name).slice(0, 100) }),
    keys,
    ...(specs.length === 0 && { keyless: true }),
    ...(hashField !== undefined && { hashField: resolveField(hashField, fields, 'hashField', columns) }),
    preambleLines: first && preamble?.length ? countLines(preamble.subarray(0, -1), first.input.newline) + 1 : 0,
    ...(queue.first?.encoding && { encoding: queue.first.encoding }),
    bom: queue.first?.bom ?? false,
    eol: sample.heads.find(({ input }) => input.eol)?.input.eol ?? '\n',
  };
  return { reading, records, fields: known.filter(({ name }) => !json?.containers.has(name)), inDoubt };
}

function defaultKey({ format }: GuessedLayout): KeySpec {
  const field = format === 'csv' ? '1' : format === 'log' ? TIMESTAMP.name : '0';
  return { field, type: 'auto', descending: false };
}

/** The whole of a row of `count` numbers, unless the user gave it a type, is its numbers from the left. */
function spreadOverRow(spec: KeySpec, count?: number): KeySpec[] {
  if (!count || spec.type !== 'auto' || !/^0+$/.test(spec.field)) return [spec];
  return Array.from({ length: Math.min(count, MAX_ROW_KEYS) }, (_, index) => ({ ...spec, field: String(index + 1) }));
}

/** A key with no values yet, or with only values such as `1,234` and `01/02/2026`, which read two ways. */
function isInDoubt({ type, spelling }: Key, asked: KeySpec['type'], values: string[]): boolean {
  if (values.length === 0) return asked === 'auto' || asked === 'number' || asked === 'date';
  if (type === 'date') return !spelling.dateOrder && values.some((value) => /^\s*\d\d?[-/.]\d\d?[-/.]/.test(value));
  if (type !== 'number' || spelling.plain) return false;
  return spelling.decimal ? spelling.decimal === 'either' : values.some((value) => /\d,\d{3}/.test(value));
}

function noStamps(): SortError {
  const message =
    'No line starts with a time stamp, such as 2025-05-01T08:00:03Z, so there are no log entries to sort.';
  return new SortError('bad-option', message, { option: 'format' });
}
