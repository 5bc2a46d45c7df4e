import assert from 'node:assert/strict';
import { isIPv6, SocketAddress } from 'node:net';
import fc from 'fast-check';
import semver from 'semver';
import { compareLists, compareValues, keyOf, ordersLike, piecesOf, survives } from './key-contract';

const compareText = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

const bytes = fc.oneof(
  fc.array(fc.constantFrom(0, 1, 2, 0x61, 0x80, 0xff)).map((list) => Uint8Array.from(list)),
  fc.uint8Array({ min: 1, maxLength: 90, size: 'max' }),
  fc.uint8Array({ max: 1, maxLength: 90, size: 'max' }),
);

function compareNaturally(a, b) {
  const tokens = (text) =>
    (
      Buffer.from(text)
        .toString('latin1')
        .match(/\d+|\D/g) ?? []
    ).map((token) =>
      /\d/.test(token) ? [0x30, BigInt(token)] : [token.replace(/[A-Z]/, (c) => c.toLowerCase()).charCodeAt(0)],
    );
  const usual = (text) => !/[A-Z]|(?<!\d)0\d/.test(text);
  return compareLists(tokens(a), tokens(b), compareLists) || usual(a) - usual(b) || compareText(a, b);
}

const part = fc.constantFrom(0, 0, 1, 2, 10, 123_456_789, 20_260_105_000);
const identifier = fc.constantFrom('0', '1', '2', '11', 'a', 'alpha', 'alpha-1', 'RC', '1a', '-');
const version = fc
  .tuple(
    fc.constantFrom('', 'v'),
    part,
    part,
    part,
    fc.array(identifier, { maxLength: 3 }),
    fc.constantFrom('', '+b.1'),
  )
  .map(([v, x, y, z, tags, build]) => `${v}${x}.${y}.${z}${tags.length > 0 ? '-' : ''}${tags.join('.')}${build}`);

const address = fc.record({
  groups: fc.oneof(
    fc.array(fc.constantFrom(0, 1, 9, 10, 255), { minLength: 4, maxLength: 4 }),
    fc.array(fc.constantFrom(0, 0, 0, 0, 1, 0xab, 0xffff), { minLength: 8, maxLength: 8 }),
  ),
  suffix: fc.constantFrom([0, 0], [1, 8], [1, 24], [2, 80], [2, 8080]),
  shortened: fc.boolean(),
});
function spellAddress({ groups, suffix: [kind, value], shortened }) {
  const suffix = ['', `/${value}`, `:${value}`][kind];
  if (groups.length === 4) return groups.join('.') + suffix;
  const full = groups.map((group) => group.toString(16).toUpperCase()).join(':');
  const host = shortened ? new SocketAddress({ address: full, family: 'ipv6' }).address : full;
  return (kind === 2 ? `[${host}]` : host) + suffix;
}
const rankOf = ({ groups, suffix }) => [groups.length, ...groups, ...suffix];

export const properties = {
  'text orders as its bytes do': ordersLike('text', bytes, Buffer.compare),

  'nocase orders as lower case does': ordersLike('nocase', piecesOf([...'aAzZ@[`{\0\x01éÉяЯ']), (a, b) =>
    compareText(a.toLowerCase(), b.toLowerCase()),
  ),

  'nocase folds a character at a time as it does a whole text': fc.property(
    fc.oneof(fc.string({ unit: 'binary' }), piecesOf([...'aEßẞΣςİıǰÅŉẠ中가\u11a8\u0301\u0323😀'])),
    (text) => {
      const folded = text.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize();
      assert.deepEqual(keyOf('nocase', text), keyOf('text', folded));
    },
  ),

  'natural orders digit runs by value': ordersLike(
    'natural',
    piecesOf([...'aAb/:._é\0\x010019', '99999999', '00000000'], 6),
    compareNaturally,
  ),

  'length counts characters': ordersLike(
    'length',
    fc.tuple(piecesOf([...'aé€😀\0']), fc.constantFrom('', 'x'.repeat(250), 'é'.repeat(510))).map((p) => p.join('')),
    (a, b) => compareValues([...a].length, [...b].length),
  ),

  'locale hands on the composed text': fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    assert.equal(keyOf('locale', text.normalize('NFD')).toString(), text.normalize('NFC'));
  }),

  'versions order as semver says': ordersLike('version', version, semver.compare),

  'addresses order by family, value and suffix': ordersLike(
    'ip',
    address,
    (a, b) => compareLists(rankOf(a), rankOf(b)),
    {
      spell: spellAddress,
    },
  ),

  'IPv6 addresses are the ones that Node accepts': fc.property(
    piecesOf([':', '::', '1:', 'fF0:', '1:2:3:', 'abcd', '1', 'g', ':1.2.3.4'], 8),
    (text) => assert.equal(keyOf('ip', text)?.[0] === 6, isIPv6(text)),
  ),

  'versions survive any value': survives('version', piecesOf([...'v01.-+a '], 14)),
  'addresses survive any value': survives('ip', piecesOf([...'1.:/[]%f', '::', '1.2.3.4', '256'])),
  'nocase survives any value': survives('nocase', fc.string({ unit: 'binary' })),
};
