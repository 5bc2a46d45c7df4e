import { Column } from '../bytes';
import type { KeyEncoder, RunEncoder } from './key-type';

/** Lets a `RunEncoder` take single values. It must need no more room than a byte for two of the value, and the slack. */
export function oneAtATime(encodeRun: RunEncoder): KeyEncoder {
  const values = new Column();
  const keys = new Column();
  values.count = 1;
  return (source, start, end, key) => {
    key.reserve((end - start) >> 1);
    keys.bytes = key;
    values.bytes = source;
    values.start[0] = start;
    values.end[0] = end;
    return encodeRun(values, 0, keys) > 0;
  };
}
