import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine, shellOf } from '../../../src/extension/results/saving/command-line';

test.skipIf(process.platform === 'win32')('a POSIX shell gets back every word as it was', () => {
  const word = fc.string({ minLength: 1, unit: fc.constantFrom(...'a \'"$`\\!*~#;&\n%é') });
  const property = fc.property(word, word, (file, key) => {
    const line = commandLine([file], 'out', { keys: [key] }, 'posix').replace('total-sort', "printf '%s\\0'");
    expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(`${file}\0--key\0${key}\0--parts\0out\0`);
  });
  fc.assert(property, { seed: 19, numRuns: 40 });
});

test.each([
  ['/bin/zsh', String.raw`total-sort 'it'\''s 5%.csv' --no-header '--boundaries=-5,7' --parts out`],
  ['/usr/bin/fish', String.raw`total-sort 'it\'s 5%.csv' --no-header '--boundaries=-5,7' --parts out`],
  ['C:\\bin\\pwsh.exe', "total-sort 'it''s 5%.csv' --no-header '--boundaries=-5,7' --parts out"],
  ['C:\\Windows\\cmd.exe', 'total-sort "it\'s 5"^%".csv" --no-header "--boundaries=-5,7" --parts out'],
])('%s gets its own quotes', (program, expected) => {
  const options = { header: false, unique: false, boundaries: [-5, 7] };
  expect(commandLine(["it's 5%.csv"], 'out', options, shellOf(program))).toBe(expected);
});
