import type { Field } from '../../reading';

const MAX_FIELDS = 2000;
const MAX_STEPS = 12;

/** The dotted paths that JSON lines hold. A name with a dot in it, such as `log.level`, is found like any other. */
export class JsonFields {
  readonly fields = new Map<string, Field>();
  /** The paths where something other than a JSON number was seen, null aside. */
  private readonly mixed = new Set<string>();
  /** The paths that lead to an object or an array. */
  readonly containers = new Set<string>();

  add(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      // The map reports it, with its place.
      return;
    }
    if (typeof value !== 'number') this.mixed.add('0');
    this.walk(value, '', []);
  }

  /** Whether the field holds JSON numbers alone, whose spelling is not in doubt. */
  isNumeric({ name }: Field): boolean {
    return !this.mixed.has(name);
  }

  private walk(container: unknown, prefix: string, above: string[]): void {
    if (typeof container !== 'object' || container === null || above.length === MAX_STEPS) return;
    const isRow = above.length === 0 && Array.isArray(container);
    for (const [step, value] of Object.entries(container)) {
      // A line that is an array is a row, and counts its cells from 1.
      const name = isRow ? String(Number(step) + 1) : prefix + step;
      let field = this.fields.get(name);
      if (!field) {
        if (this.fields.size === MAX_FIELDS) return;
        this.fields.set(name, (field = { name, path: [...above, step] }));
      }
      if (value === null || typeof value === 'number') continue;
      this.mixed.add(name);
      if (typeof value !== 'object') continue;
      this.containers.add(name);
      this.walk(value, `${name}.`, field.path ?? []);
    }
  }
}
