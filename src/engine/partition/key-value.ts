import { Bytes } from '../bytes';
import type { Keyer } from '../keys/keyer';
import { numberValue } from '../keys/number-value';
import { KEY_TYPES } from '../keys/types';

/** Reads a `number` key of the batch that `keyer` last encoded: undefined if unreadable, a bigint past 2^53. */
export function numberReader(keyer: Keyer, component: number): (index: number) => number | bigint | undefined {
  const encode = KEY_TYPES.number(keyer.reading.keys[component].spelling);
  const values = keyer.values(component);
  const key = new Bytes();
  return (index) => {
    key.length = 0;
    return encode(values.bytes, values.start[index], values.end[index], key) ? numberValue(key.buffer, 0) : undefined;
  };
}
