import type { Field } from '../../base/key';
import { dottedPath, foldName } from './fields';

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
  private readonly strings = new Set<string>();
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

  /** Whether a field's values are JSON numbers, whose spelling is not in doubt. */
  areNumbers({ name }: Field, values: string[]): boolean {
    return !this.strings.has(name) && values.length > 0 && values.every((value) => JSON_NUMBER.test(value));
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
