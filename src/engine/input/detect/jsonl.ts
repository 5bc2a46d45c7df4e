import { type Detector, Evidence, type FieldGuess } from './detector';
import { WHOLE_RECORD } from './fields';
import { JsonFields } from './json-fields';
import type { SampleRecords } from './sample';

const ENDING = /\.(?:jsonl|ndjson)(?:\.(?:gz|bz2|xz|zst))?$/i;

export const jsonlDetector: Detector = {
  format: 'jsonl',
  label: 'sort its lines by a JSON field',
  ending: ENDING,

  evidence({ sample: { lines }, fields }) {
    const areObjects = fields.length > 0 && lines.length > 0 && lines.every((line) => /^\s*\{\s*".*\}\s*$/s.test(line));
    return areObjects ? Evidence.confirmed : Evidence.none;
  },

  propose: ({ fields }) => ({
    layout: { format: 'jsonl' },
    fields: (records, most) => jsonFields(records, most, fields),
  }),
};

export function jsonFields(records: SampleRecords, most: number, wanted: string[]): FieldGuess {
  const json = new JsonFields(wanted);
  for (const line of records.texts(most / 5)) json.add(line);
  const known = [...json.fields.values()];
  // A broken line is better news than a field that seems to be missing.
  if (known.length === 0) records.values(WHOLE_RECORD, most);
  return {
    known,
    offered: known.filter(({ name }) => !json.containers.has(name)),
    columns: known.map(({ name }) => name).slice(0, 100),
    typeOf: (field, asked, values) =>
      (asked === 'auto' || asked === 'number') && json.areNumbers(field, values)
        ? { type: 'number', spelling: { decimal: '.' } }
        : undefined,
  };
}
