import { Bytes, Column } from '../../../src/engine/bytes';
import { nodeDisk } from '../../../src/engine/disk';
import { SortError } from '../../../src/engine/errors';
import { createFormat } from '../../../src/engine/input/formats';
import type { InputSet } from '../../../src/engine/input/input-set';
import { openInputs } from '../../../src/engine/input/open-inputs';
import type { Input } from '../../../src/engine/job';
import type { JobOptions } from '../../../src/engine/options';
import type { Field, Reading } from '../../../src/engine/reading';

export const text = (content: string, name = 'text'): Input => ({ kind: 'text', name, text: content });

const strings = (column: Column) => Array.from({ length: column.count }, (_, i) => column.at(i).toString());

/** Reads as the map does, and gives each record with the values of `fields`, by default its keys. */
export async function drain(set: InputSet, splitBytes = 2 ** 20, fields = set.reading.keys.map(({ field }) => field)) {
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
  return drain(await openInputs(inputs, options, nodeDisk), splitBytes);
}

/** Reads with nothing guessed. */
export async function readAs(content: string, layout: Partial<Reading>, splitBytes: number, fields: Field[] = []) {
  const reading: Reading = { format: 'lines', keys: [], preambleLines: 0, bom: false, eol: '\n', ...layout };
  return drain(await openInputs([text(content)], {}, nodeDisk, { reading }), splitBytes, fields);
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
