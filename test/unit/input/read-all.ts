import { Bytes, Column } from '../../../src/engine/base/bytes';
import { SortError } from '../../../src/engine/base/errors';
import type { InputSchema } from '../../../src/engine/base/input-schema';
import type { Input } from '../../../src/engine/base/job';
import type { Field } from '../../../src/engine/base/key';
import type { JobOptions } from '../../../src/engine/base/options';
import { openInputs } from '../../../src/engine/input/open-inputs';
import type { SplitReader } from '../../../src/engine/input/split-reader';
import { createFormat } from '../../../src/engine/records/formats/create-format';
import { platform } from '../platform';

export const text = (content: string, name = 'text'): Input => ({ kind: 'text', name, text: content });

const strings = (column: Column) => Array.from({ length: column.count }, (_, i) => column.text(i));

/** Reads as the map does, and gives each record with the values of `fields`, by default its keys. */
export async function drain(
  set: SplitReader,
  splitBytes = 2 ** 20,
  fields = set.reading.keys.map(({ field }) => field),
) {
  const format = createFormat(set.reading);
  const locators = fields.map((field) => format.locator(field));
  const found = { records: [] as string[], values: [] as string[][], perSplit: [] as number[], lineEnds: 0 };
  const records = new Column(new Bytes());
  try {
    for (let pieces; (pieces = await set.nextSplit(records.bytes, splitBytes)).length > 0;) {
      records.count = 0;
      for (const { from, to, newline } of pieces) found.lineEnds += format.scan(records, from, to, newline);
      const columns = locators.map(() => new Column(records.bytes));
      locators.forEach((locate, i) => locate(records, columns[i]));
      const values = columns.map(strings);
      strings(records).forEach((record, i) => {
        found.records.push(record);
        found.values.push(values.map((column) => column[i]));
      });
      found.perSplit.push(records.count);
    }
  } finally {
    set.close();
  }
  return { ...found, set, reading: set.reading, preamble: Buffer.from(set.preamble).toString() };
}

export async function readAll(inputs: Input[], options: JobOptions = {}, splitBytes?: number) {
  return drain(await openInputs(inputs, options, platform), splitBytes);
}

/** Reads with nothing guessed. */
export async function readAs(content: string, layout: Partial<InputSchema>, splitBytes: number, fields: Field[] = []) {
  const reading: InputSchema = { format: 'lines', keys: [], preambleLines: 0, bom: false, eol: '\n', ...layout };
  return drain(await openInputs([text(content)], {}, platform, { reading }), splitBytes, fields);
}

/** The failure that `work` ends in, if it does. */
export async function failureOf(work: Promise<unknown>) {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof SortError) return error.failure;
    throw error;
  }
}
