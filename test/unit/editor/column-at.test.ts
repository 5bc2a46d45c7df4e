import { expect, test } from 'vitest';
import { fieldAt } from '../../../src/extension/commands/column-at';

const at = (marked, reading, fields) => fieldAt(marked.replace('‸', ''), marked.indexOf('‸'), reading, fields)?.name;
const cells = ['a', 'b', 'c'].map((name, index) => ({ name, position: index + 1 }));

test.each([
  ['‸1,2,3', 'a'],
  ['éé‸,2,3', 'a'],
  ['1,‸2,3', 'b'],
  ['1,"x,‸y",3', 'b'],
  ['1,"x""‸y",3', 'b'],
  ['1,"x""y",‸3', 'c'],
  ['1,2,3‸', 'c'],
])('the cell at the cursor in %s is %s', (line, name) => {
  expect(at(line, { format: 'csv', delimiter: ',' }, cells)).toBe(name);
});

test('in a JSON line a name counts with its value, and a broken line has no field', () => {
  const paths = ['id', 'user.age'].map((name) => ({ name, path: name.split('.') }));
  expect(at('{"user":{"a‸ge":3},"id":1}', { format: 'jsonl' }, paths)).toBe('user.age');
  expect(at('{"user":{"age":3},"id":‸1}', { format: 'jsonl' }, paths)).toBe('id');
  expect(at('{"id":‸', { format: 'jsonl' }, paths)).toBeUndefined();
});
