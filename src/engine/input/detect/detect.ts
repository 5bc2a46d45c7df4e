import { sum } from 'd3-array';
import { quote, SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { Field, Key } from '../../base/key';
import { type KeySpec, parseKeySpec } from '../../base/key-spec';
import type { JobOptions } from '../../base/options';
import { countLines } from '../../base/search';
import { createFormat } from '../../records/formats/create-format';
import { guessKey, isMissing } from '../../records/keys/guess';
import type { Hints } from '../../records/keys/key-type';
import { findPreamble, hasPreamble } from '../preamble';
import type { InputQueue } from '../sources/input-queue';
import { betterOptions, type Clues, type Guess, type Proposal, type Purpose } from './detector';
import { type Fields, resolveField, WHOLE_RECORD } from './fields';
import { Sample, SampleRecords } from './sample';
import { weigh } from './weigh';

/** Every job pays for the first sample. The second is for when the first leaves a key in doubt. */
const FIRST_LOOK = { bytes: 32 * 1024, records: 500 };
const CLOSER_LOOK = { bytes: 4 * 2 ** 20, records: Infinity };
/** Each value that is looked at becomes a string, so very short lines shorten the closer look. */
const CLOSER_LOOK_LINES = 2 ** 18;
/** A key's first value is looked for this far. The sample is held in memory, since a pipe can be read only once. */
const LAST_LOOK_BYTES = 32 * 2 ** 20;

export async function guessReading(queue: InputQueue, options: JobOptions, purpose: Purpose): Promise<Guess> {
  const specs = options.keys?.map(parseKeySpec) ?? [];
  const asked = [...specs.map(({ field }) => field), options.hashField?.toString() ?? '0'];
  const fields = asked.filter((field) => !isWhole(field));
  const look = (sample: Sample, most: number): Promise<Guess> => {
    const clues: Clues = { ...purpose, sample, head: sample.telling(), options, fields, queue };
    return weigh(clues, (proposal) => complete(proposal, clues, specs, most));
  };
  try {
    const guess = await lookAsFarAsNeeded(queue, look);
    if (guess.reading.eol === '\r') guess.reading.eol = await lineEndAfterCr(queue);
    return guess;
  } catch (error) {
    // Nothing is consumed yet, so even a pipe can start again.
    return guessReading(queue, betterOptions(options, error), purpose);
  }
}

async function lookAsFarAsNeeded(
  queue: InputQueue,
  look: (sample: Sample, most: number) => Promise<Guess>,
): Promise<Guess> {
  let sample = await Sample.take(queue, FIRST_LOOK.bytes);
  try {
    const guess = await look(sample, FIRST_LOOK.records);
    if (!guess.inDoubt || (sample.whole && guess.records.count <= FIRST_LOOK.records)) return guess;
  } catch (error) {
    // A field that the first records lack may turn up in later ones.
    if (!(error instanceof SortError) || error.code !== 'bad-option') throw error;
  }
  const lines = sum(sample.heads, ({ bytes, input }) => countLines(bytes, input.newline));
  let bytes = Math.min(CLOSER_LOOK.bytes, Math.ceil((CLOSER_LOOK_LINES * FIRST_LOOK.bytes) / (lines + 1)));
  for (; ; bytes = Math.min(4 * bytes, LAST_LOOK_BYTES)) {
    sample = await Sample.take(queue, bytes);
    const guess = await look(sample, CLOSER_LOOK.records);
    if (!guess.untyped || sample.whole) return guess;
    if (bytes < LAST_LOOK_BYTES) continue;
    const { name } = guess.untyped;
    const message = `The first ${guess.records.count} records have no value in ${quote(name)} to tell its type by. Give it one, as in ${quote(`${name}:number`)}.`;
    throw new SortError('ambiguous', message, { option: 'keys' });
  }
}

/** CR ends the output's lines only if it ends those of every input, since a text that also has an LF reads otherwise. */
async function lineEndAfterCr(queue: InputQueue): Promise<InputSchema['eol']> {
  const opened = queue.ahead.find(({ input }) => input.eol && input.eol !== '\r')?.input.eol;
  if (opened) return opened;
  for (const listed of queue.listed.slice((queue.ahead.at(-1)?.index ?? 0) + 1)) {
    if (listed.kind === 'pipe' || listed.kind === 'stdin') return '\n';
    const { text, eol = '\r' } = await queue.open(listed);
    text.close();
    if (eol !== '\r') return eol;
  }
  return '\r';
}

/** Finds the keys in the records that a detector proposes, looking into at most `most` of them. */
function complete(proposal: Proposal, clues: Clues, specs: KeySpec[], most: number): Guess {
  const { options, queue } = clues;
  const { layout, sample = clues.sample, defaultField = WHOLE_RECORD.name, wholeRecordAs } = proposal;
  const { format, delimiter, columns } = layout;
  const starts = sample.heads.map((head) =>
    hasPreamble(layout) ? (findPreamble(head, layout, head.whole)?.end ?? head.bytes.length) : 0,
  );
  const records = proposal.records ?? new SampleRecords(sample, createFormat(layout), starts);
  const found = proposal.fields?.(records, most) ?? { known: [] };
  const fields: Fields = { format, known: found.known, empty: records.count === 0 && !columns };

  let untyped: Field | undefined;
  let inDoubt = Boolean(proposal.inDoubt) || (records.count < 2 && !sample.whole);
  const byDefault: KeySpec = { field: defaultField, type: 'auto', descending: false };
  const keys = (specs.length > 0 ? specs : [byDefault])
    .flatMap((spec) =>
      wholeRecordAs && spec.type === 'auto' && isWhole(spec.field)
        ? wholeRecordAs.map((field) => ({ ...spec, field }))
        : [spec],
    )
    .map((spec): Key => {
      const field = resolveField(proposal.respell?.(spec.field) ?? spec.field, fields, 'keys', columns);
      const values = records.values(field, most).filter((value) => !isMissing(value));
      const common = { field, descending: spec.descending, ...(spec.type === 'auto' && { guessed: true }) };
      if (spec.args && spec.type !== 'auto') return { ...common, type: spec.type, spelling: { args: spec.args } };
      const settled = found.typeOf?.(field, spec.type, values);
      if (settled) return { ...common, ...settled };
      const type = spec.type === 'auto' ? (found.impliedType?.(field) ?? 'auto') : spec.type;
      const hints: Hints = { type, locale: options.locale, zone: options.zone, delimiter, words: format === 'numbers' };
      // Where there is no record to say what the key is, any boundaries do.
      const shown = sample.whole && records.count === 0 ? (options.boundaries ?? []).map(String) : values;
      const key = { ...common, ...guessKey(shown, hints) };
      if (type === 'auto' && values.length === 0 && specs.length > 0) untyped ??= field;
      inDoubt ||= isInDoubt(key, type, values);
      return key;
    });

  const first = sample.heads.at(0);
  const preamble = first?.bytes.subarray(0, starts[0]);
  const hashField = options.hashField?.toString();
  const reading: InputSchema = {
    ...(found.columns && { columns: found.columns }),
    ...layout,
    keys,
    ...(specs.length === 0 && { keyless: true }),
    ...(hashField !== undefined && {
      hashField: resolveField(proposal.respell?.(hashField) ?? hashField, fields, 'hashField', columns),
    }),
    preambleLines: first && preamble?.length ? countLines(preamble.subarray(0, -1), first.input.newline) + 1 : 0,
    ...(queue.first?.encoding && { encoding: queue.first.encoding }),
    bom: queue.first?.bom ?? false,
    eol: sample.heads.find(({ input }) => input.eol)?.input.eol ?? '\n',
  };
  return { reading, records, fields: found.offered ?? found.known, inDoubt, untyped };
}

function isWhole(field: string): boolean {
  return /^0+$/.test(field);
}

/** A key with no values yet, or one word that may stand in for them, or with only values such as `1,234` and `01/02/2026`, which read two ways. */
function isInDoubt({ type, spelling }: Key, asked: KeySpec['type'], values: string[]): boolean {
  if (values.length === 0) return asked === 'auto' || asked === 'number' || asked === 'date';
  if (asked === 'auto' && type === 'text') return values.every((value) => value === values[0]);
  if (type === 'date') return !spelling.dateOrder && values.some((value) => /^\s*\d\d?[-/.]\d\d?[-/.]/.test(value));
  if (type !== 'number' || spelling.plain) return false;
  return spelling.decimal ? spelling.decimal === 'either' : values.some((value) => /\d,\d{3}/.test(value));
}
