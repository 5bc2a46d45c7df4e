import { Bytes } from '../../../base/bytes';
import { ignoringPadding, type KeyType } from '../key-type';
import { nocase, writeText } from './text';

/** A key is this byte, and then the value's place in the list. */
const LEAD = 1;

/** The order that the user lists. A value that is not spelled exactly so may still match in another case. */
export const order: KeyType = ({ args = [] }) => {
  const scratch = new Bytes();
  const ways = [writeText, nocase({})].map((encode) => ({
    encode,
    listed: args.map((value) => {
      const [source, key] = [Bytes.from(value), new Bytes()];
      encode(source, 0, source.length, key);
      return key.content();
    }),
  }));
  return ignoringPadding((source, start, end, key) => {
    for (const { encode, listed } of ways) {
      scratch.length = 0;
      encode(source, start, end, scratch);
      const place = placeOf(scratch, listed);
      if (place < 0) continue;
      key.reserve(5);
      key.buffer[key.length] = LEAD;
      key.view.setUint32(key.length + 1, place);
      key.length += 5;
      return true;
    }
    return false;
  });
};

function placeOf({ buffer, length }: Bytes, listed: Uint8Array[]): number {
  for (let place = 0; place < listed.length; place++) {
    let same = 0;
    while (same < length && buffer[same] === listed[place][same]) same++;
    if (same === length) return place;
  }
  return -1;
}
