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
] as const;

export type KeyTypeName = (typeof KEY_TYPE_NAMES)[number];

/** Completes "FIELD is" and "TYPE is" wherever keys are described. */
export const KEY_HELP = {
  field: 'a column name, a position from 1, a dotted JSON path, or 0 for the whole record',
  type: `auto, ${KEY_TYPE_NAMES.join(', ')}`,
};
