import type { Field } from '../../base/key';
import type { FieldGuess } from './detector';
import { dottedPath, foldName, WHOLE_RECORD } from './fields';
import type { SampleRecords } from './sample';

/** What is listed of the paths that nobody asked for. */
const MAX_FIELDS = 500;
const MAX_STEPS = 6;
const MAX_ITEMS = 3;

const JSON_NUMBER = /^-?(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|Infinity)$/;
/** Python's words for numbers, which `JSON.parse` refuses. One that is replaced in a string does no harm. */
const PYTHON_NUMBER = /(?<=^|[:,[]\s*)(?:NaN|-?Infinity)(?=\s*(?:[,\]}]|$))/g;

/** The dotted paths that JSON lines hold. A name with a dot in it, such as `log.level`, is found like any other. */
export class JsonFields {
  readonly fields = new Map<string, Field>();
  /** The paths that lead to an object or an array. */
  readonly containers = new Set<string>();
  /** The paths that lead to a string. */
  readonly strings = new Set<string>();
  private readonly wanted: string[];

  /** `wanted` names paths to look for, however deep they lie and however many others there are. */
  constructor(wanted: string[]) {
    this.wanted = wanted.flatMap((name) => [name, dottedPath(name)]).map((name) => `${foldName(name)}.`);
  }

  add(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line.replace(PYTHON_NUMBER, '0'));
    } catch {
      // The field's locator reports it, with its place.
      return;
    }
    this.note('0', value);
    this.walk(value, '', []);
  }

  private walk(container: unknown, prefix: string, above: string[]): void {
    if (typeof container !== 'object' || container === null) return;
    const isArray = Array.isArray(container);
    // A line that is an array is a row, and counts its cells from 1.
    const isRow = isArray && above.length === 0;
    for (const [step, value] of Object.entries(container)) {
      const name = isRow ? String(Number(step) + 1) : prefix + step;
      let field = this.fields.get(name);
      if (!field) {
        const listed =
          this.fields.size < MAX_FIELDS && above.length < MAX_STEPS && (!isArray || isRow || Number(step) < MAX_ITEMS);
        if (!listed && !this.leadsToWanted(name)) continue;
        this.fields.set(name, (field = { name, path: [...above, step] }));
      }
      this.note(name, value);
      this.walk(value, `${name}.`, field.path ?? []);
    }
  }

  private leadsToWanted(name: string): boolean {
    const start = `${foldName(name)}.`;
    return this.wanted.some((wanted) => wanted.startsWith(start));
  }

  private note(name: string, value: unknown): void {
    if (typeof value === 'string') this.strings.add(name);
    else if (typeof value === 'object' && value !== null) this.containers.add(name);
  }
}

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
    typeOf({ name }, asked, values) {
      if ((asked !== 'auto' && asked !== 'number') || json.strings.has(name) || values.length === 0) return undefined;
      // The spelling of JSON's numbers is not in doubt.
      return values.every((value) => JSON_NUMBER.test(value))
        ? { type: 'number', spelling: { decimal: '.' } }
        : undefined;
    },
  };
}
