import { type Bytes, Column } from '../bytes';

// Lets a `RunEncoder` serve as a `KeyEncoder`: `encodeRun(asColumn(source, start, end, key), 0, ONE_KEY) > 0`.

const ONE_VALUE = new Column();
export const ONE_KEY = new Column();
ONE_VALUE.count = 1;

/** Also points `ONE_KEY` at `key`, with room for a byte per two of the value. Both are valid until the next call. */
export function asColumn(source: Bytes, start: number, end: number, key: Bytes): Column {
  key.reserve((end - start) >> 1);
  ONE_KEY.bytes = key;
  ONE_VALUE.bytes = source;
  ONE_VALUE.start[0] = start;
  ONE_VALUE.end[0] = end;
  return ONE_VALUE;
}
