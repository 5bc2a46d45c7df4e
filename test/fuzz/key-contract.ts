import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Bytes } from '../../src/engine/base/bytes';
import { SortError } from '../../src/engine/base/errors';
import { KEY_TYPES } from '../../src/engine/records/keys/types';

const EARLIER_KEY = Buffer.from([0xaa, 0xbb, 0xcc]);
/** What may lie next to a value in its split. None of it may reach the key. */
const NEIGHBOURS = ['77777777', '\0\0\0\0', '.5e1', ':00:00', '::1]', 'AZ-é', ' 123', '%/8'];

function encodeBeside(encoder, value, neighbour) {
  const source = Bytes.from(Buffer.concat([Buffer.from(neighbour), value, Buffer.from(neighbour)]));
  const start = Buffer.byteLength(neighbour);
  // No room to spare, so an encoder that reserves too little loses bytes.
  const key = new Bytes(new ArrayBuffer(EARLIER_KEY.length));
  key.buffer.set(EARLIER_KEY);
  key.length = EARLIER_KEY.length;
  const readable = encoder(source, start, start + value.length, key);
  assert.ok(key.length <= key.buffer.length);
  assert.deepEqual(Buffer.from(key.buffer.subarray(0, readable ? EARLIER_KEY.length : key.length)), EARLIER_KEY);
  return readable ? Buffer.from(key.content().subarray(EARLIER_KEY.length)) : undefined;
}

/** Kept from case to case, as a job's are, so that what they remember is tested too. */
const encoders = {};

/** The key of a string or of bytes, or undefined if it is unreadable. Checks the encoder's contract on the way. */
export function keyOf(type, value, spelling = {}) {
  const encoder = (encoders[type + JSON.stringify(spelling)] ??= KEY_TYPES[type](spelling));
  const [key, ...others] = NEIGHBOURS.map((neighbour) => encodeBeside(encoder, Buffer.from(value), neighbour));
  for (const other of others) assert.deepEqual(other, key, 'the key depends on bytes outside the value');
  if (key && ['number', 'size', 'date', 'version', 'ip'].includes(type)) assert.ok(key[0] > 0 && key[0] < 0xff);
  return key;
}

/** Holds a type to a plain comparator. `spell` turns a generated value into text, if it is not text already. */
export function ordersLike(type, values, compare, { spell = (value) => value, spelling = {} } = {}) {
  return fc.property(fc.array(values, { minLength: 2, maxLength: 8 }), (list) => {
    const keys = list.map((value) => keyOf(type, spell(value), spelling));
    list.forEach((value, i) => assert.ok(keys[i], `${spell(value)} is unreadable`));
    list.forEach((a, i) =>
      list.slice(0, i).forEach((b, j) => {
        const order = Buffer.compare(keys[i], keys[j]);
        assert.equal(order, Math.sign(compare(a, b)) || 0, `${spell(a)} against ${spell(b)}`);
        const shared = Math.min(keys[i].length, keys[j].length);
        assert.equal(keys[i].compare(keys[j], 0, shared, 0, shared), order, 'one key is a prefix of another');
      }),
    );
  });
}

/** Texts made of these pieces, which reach a parser's corners far sooner than random characters. */
export function piecesOf(pieces, maxLength = 10) {
  return fc.array(fc.constantFrom(...pieces), { maxLength }).map((chosen) => chosen.join(''));
}

/** Whatever the value, the type gives a key, calls it unreadable, or throws an error meant for users. */
export function survives(type, texts, spellings = [{}]) {
  return fc.property(
    fc.oneof(texts, texts, texts, fc.uint8Array()),
    fc.constantFrom(...spellings),
    (value, spelling) => {
      try {
        keyOf(type, value, spelling);
      } catch (error) {
        if (!(error instanceof SortError)) throw error;
      }
    },
  );
}

export function compareValues(a, b) {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Item by item; a list that runs out first is smaller. */
export function compareLists(a, b, compare = compareValues) {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const order = compare(a[i], b[i]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}
