export const KEY_TYPE_NAMES = [
  'text',
  'nocase',
  'natural',
  'locale',
  'dictionary',
  'number',
  'size',
  'date',
  'version',
  'ip',
  'length',
  'duration',
  'hex',
  'order',
] as const;

export type KeyTypeName = (typeof KEY_TYPE_NAMES)[number];

/** Completes "FIELD is" and "TYPE is" wherever keys are described. */
export const KEY_HELP = {
  field:
    'a column name, a position from 1 (or -1 from the end), a JSON path, characters (@9-15), a /pattern/, ' +
    'or 0 for the whole record',
  type: `auto, ${KEY_TYPE_NAMES.join(', ')}(high,medium,low)`,
};
