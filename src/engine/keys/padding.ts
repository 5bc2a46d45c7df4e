import { SPACE, TAB } from './ascii';
import type { KeyEncoder } from './key-type';

/** Lets an encoder ignore the blanks around a value. It is never called with an empty one. */
export function ignoringPadding(encode: KeyEncoder): KeyEncoder {
  return (source, start, end, key) => {
    const bytes = source.buffer;
    while (start < end && (bytes[start] === SPACE || bytes[start] === TAB)) start++;
    while (start < end && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
    return start < end && encode(source, start, end, key);
  };
}
