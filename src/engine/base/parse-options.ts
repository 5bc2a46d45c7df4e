import { badOption, quote, SortError } from './errors';
import { type JobOptions, OPTION_NAMES, type OptionName, OPTIONS } from './options';

/** Checks options from outside. `undefined` and `null` mean "not set". */
export function parseOptions(raw: unknown): JobOptions {
  if (typeof raw !== 'object' || raw === null || Array.isArray(raw)) {
    throw new SortError('bad-option', 'Options must be an object, such as { "partitions": 8 }.');
  }
  const options: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(raw)) {
    if (!Object.hasOwn(OPTIONS, name)) {
      throw new SortError('bad-option', `There is no option ${quote(name)}. Use one of: ${OPTION_NAMES.join(', ')}.`);
    }
    if (value === undefined || value === null) continue;
    const option = name as OptionName;
    const { schema, expects } = OPTIONS[option];
    if (!schema.safeParse(value).success) {
      const shown = typeof value === 'string' ? quote(value) : JSON.stringify(value).slice(0, 60);
      throw badOption(option, `${shown} is not valid here; expected ${expects}.`);
    }
    options[name] = value;
  }
  return options;
}
