import { expect, test } from 'vitest';
import { keyOf } from '../../fuzz/key-contract';
import { failureOf, resorted } from './column';

test.each([
  ['text', ['', 'Fig', 'Plum', '_tmp', 'kiwi', '\uffff', '😀']],
  ['nocase', ['', '_tmp', 'fig', 'Kiwi', 'plum', 'Éa', 'éb']],
  ['natural', ['', 'File2', 'file02', 'file2', 'file2b', 'FILE10', `file${'9'.repeat(30)}`, 'files']],
  ['length', ['', '😀', 'éé', 'abc']],
  ['version', ['0.9', 'v1.2-rc.2', '1.2.0-rc.10', '1.2', '1.2.0.1', '1.2.3', '1.2.3.4', 'V1.10']],
  ['version', ['1.1', '1.2.dev3', '1.2a1', '1.2~b3', '1.2b10', '1.2rc1', '1.2.rc2', '1.2']],
  [
    'duration',
    ['-1h', '-5s', '0', '20ns', '250µs', '90ms', '1.2s', '9:58', '1h30m', 'PT2H', '3 days', '3-00:00:01', 'P1M'],
  ],
  ['hex', ['0x0', '0x2', 'a', '#0f', '0x1F0', '1f1', `1${'0'.repeat(40)}`]],
  ['ip', ['9.0.0.1', '10.0.0.0', '10.0.0.0/8', '10.0.0.0:80', '::1', '[::1]:80', 'fe80::1%eth0', 'fe80::1%eth1']],
])('%s sorts as %j', (type, values) => expect(resorted(values, { type })).toEqual(values));

test.each([
  ['nocase', 'Straße', 'STRASSE'],
  ['nocase', 'ΟΔΟΣ', 'οδος'],
  ['nocase', 'É', 'e\u0301'],
  ['version', '1.2rc1', '1.2.0-rc.1'],
  ['duration', '1.1h', '66m'],
  ['duration', '1 day, 2:03:04.5', 'P1DT2H3M4.5S'],
  ['duration', '1H 30 Min', '5400'],
  ['duration', '-0s', '0'],
  ['hex', '0XfF', '00ff'],
  ['version', 'v1.2', '1.2.0+build.5'],
  ['ip', '::ffff:1.2.3.4', '0:0:0:0:0:FFFF:102:304'],
  ['ip', ' 010.001.000.001 ', '10.1.0.1'],
])('as %s, %j equals %j', (type, a, b) => {
  expect(keyOf(type, a)).toBeDefined();
  expect(keyOf(type, a)).toEqual(keyOf(type, b));
});

test.each([
  ['version', ['', 'v', '1.', '1..2', '1.2-', '1.2-a..b', '1.1.1k', 'latest']],
  ['duration', ['', '-', 's', 'P', '1x', '1s 2h', '1h 30', '1:2', '1:02:03:04', '1.s', '2026-01-05', 'soon']],
  ['hex', ['', '0x', '#', 'g', '-1', '1 2']],
  ['ip', ['', '1.2.3', '1.2.3.256', '1.2.3.4.5', '1.2.3.4/33', '1.2.3.4:65536', '1.2.3.4:', '[::1', '::1/129', 'host']],
])('as %s, %j are unreadable', (type, values) => expect(values.filter((value) => keyOf(type, value))).toEqual([]));

test.each(['nocase', 'locale'])('%s refuses invalid UTF-8 and names the encoding option', (type) => {
  const failure = failureOf(() => keyOf(type, Buffer.from('caf\xe9', 'latin1')));
  expect(failure).toMatchObject({ code: 'bad-input', option: 'encoding' });
  expect(keyOf(type, 'caf\ufffd')).toBeDefined();
});

test('length counts the bytes of a one-byte encoding', () => {
  expect(keyOf('length', Buffer.from('\xa35 caf\xe9s', 'latin1'))).toEqual(keyOf('length', '£5 cafés'));
});

test.each(['nocase', 'locale'])(
  '%s orders marks in runs of 30, so that a long run costs no more than its length',
  (type) => {
    const [above, below] = ['\u0301', '\u0316'];
    const key = (marks) => keyOf(type, `x${marks}`);
    expect(key(above.repeat(29) + below)).toEqual(key(below + above.repeat(29)));
    expect(String(key((above + below).repeat(100_000)))).toContain(
      `${below.repeat(15)}${above.repeat(15)}\u034f${below}`,
    );
  },
);
