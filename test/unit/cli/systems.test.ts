import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import tty from 'node:tty';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inputsOf } from '../../../src/cli/flags';
import { untilSignalled } from '../../../src/cli/signals';
import { say } from '../../../src/cli/terminal';
import { runJob } from '../../../src/engine/job/run-job';
import { checkLocale, collatorFor } from '../../../src/engine/records/keys/language';
import { nodeDisk } from '../../../src/node/disk';
import { nodePlatform } from '../../../src/node/platform';
import { realLocation } from '../../../src/node/staging/places';
import { isStream, stageOutput } from '../../../src/node/staging/stage';
import { launch } from '../../../src/spark/launch';
import { sandbox, systemError } from '../output/sandbox';
import { expectOneError, startCli } from './run-cli';

afterEach(() => void vi.restoreAllMocks().unstubAllEnvs());

describe.each(['file', 'parts'] as const)('a %s output that another program holds open', (kind) => {
  async function sortWhileHeld(refusals: number) {
    const old = kind === 'file' ? 'out' : 'out/part-r-00000';
    const box = sandbox({ in: 'b\na\n', [old]: 'old\n' });
    const rename = (from: string, to: string) => {
      if (refusals-- > 0) throw systemError('EPERM');
      nodeDisk.rename(from, to);
    };
    const output = kind === 'file' ? { kind, path: box.at('out') } : { kind, dir: box.at('out'), overwrite: true };
    const options = { threads: 1, ...(kind === 'parts' && { partitions: 1 }) };
    const platform = nodePlatform({ disk: { ...nodeDisk, rename, lockWaitMs: 100 } });
    const error = await runJob({ inputs: [{ kind: 'file', path: box.at('in') }], output, options }, { platform }).then(
      () => undefined,
      (error) => error.message,
    );
    expect(box.list()).toEqual(['in', 'out']);
    return { error, text: box.read(old) };
  }

  test('is replaced once it lets go', async () =>
    expect(await sortWhileHeld(3)).toEqual({ error: undefined, text: 'a\nb\n' }));

  test('stays as it was if it never does, and the message says why', async () =>
    expect(await sortWhileHeld(Infinity)).toEqual({
      error: expect.stringMatching(/out: it is open in another program/),
      text: 'old\n',
    }));
});

describe('as on Windows', () => {
  const onWindows = () => vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');

  test('wildcards are expanded, in any letter case', () => {
    const box = sandbox({ 'b.txt': '', 'A.TXT': '', '.c.txt': '', atxt: '', 'd1/[e].log': '', 'd2/[e].log': '' });
    onWindows();
    const paths = (name: string) => inputsOf([box.at(name)]).map((input) => input.kind === 'file' && input.path);
    expect(paths('*.txt')).toEqual(['A.TXT', 'b.txt'].map(box.at));
    expect(paths('d?/[e].log')).toEqual(['d1/[e].log', 'd2/[e].log'].map(box.at));
    expect(paths('*.csv')).toEqual([box.at('*.csv')]);
  });

  test('NUL is the null device', () => {
    onWindows();
    const open = vi.fn(nodeDisk.open);
    const staged = stageOutput({ kind: 'file', path: 'nul' }, [], { ...nodeDisk, open });
    staged.create('');
    staged.discard();
    expect(open.mock.calls).toEqual([[os.devNull, 'w']]);
    expect(isStream({ kind: 'file', path: 'NUL' })).toBe(true);
  });

  test('text for a console goes through its stream', () => {
    onWindows();
    vi.spyOn(tty, 'isatty').mockReturnValue(true);
    const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    say('Größe');
    expect(write.mock.calls.map(([bytes]) => String(Buffer.from(bytes)))).toEqual(['Größe\n']);
  });

  test('Ctrl+C exits with 130', async () => {
    onWindows();
    const exit = vi.spyOn(process, 'exit').mockImplementation(() => {
      throw new Error('exited');
    });
    const interrupt = () => Promise.resolve(process.listeners('SIGINT').at(-1)!('SIGINT'));
    await expect(untilSignalled(interrupt)).rejects.toThrow('exited');
    expect(exit).toHaveBeenCalledWith(130);
  });

  test('a drive that cannot give real paths is followed all the same', () => {
    const box = sandbox();
    const { native } = fs.realpathSync;
    vi.spyOn(fs.realpathSync, 'native').mockImplementation((location) => {
      native(location);
      throw systemError('EISDIR');
    });
    expect(realLocation(box.at('new/out'))).toBe(box.at('new/out'));
  });
});

describe('languages', () => {
  test('one with no rules of its own has the root order', () =>
    expect(collatorFor(checkLocale('eu')).resolvedOptions().locale).toBe('en'));

  test("with Chromium's data, one that is missing is named, and never sorted as English", () => {
    const having = (known: string[]) => (tag) => known.filter((other) => other === tag);
    vi.spyOn(Intl.Collator, 'supportedLocalesOf').mockImplementation(having(['de', 'en']));
    vi.spyOn(Intl.NumberFormat, 'supportedLocalesOf').mockImplementation(having(['de', 'en', 'kk']));
    expect(() => checkLocale('is')).toThrow('no rules for the language "is"');
    expect(() => collatorFor(checkLocale('kk'))).toThrow('no rules for the language "kk"');
    expect(collatorFor(checkLocale('de')).resolvedOptions().locale).toBe('de');
  });
});

test.runIf(process.platform === 'linux')(
  'a job that fails does not wait for the writer of its named pipe',
  async () => {
    const box = sandbox();
    execFileSync('mkfifo', [box.at('pipe')]);
    const { ended } = startCli(box, 'pipe');
    const writer = await fs.promises.open(box.at('pipe'), 'w');
    try {
      await writer.write(Buffer.alloc(8000));
      expectOneError(await ended, /zero bytes/);
    } finally {
      await writer.close();
    }
  },
);

test.runIf(process.platform !== 'win32')(
  'Spark is started in its classic mode, whatever the user has set',
  async () => {
    const box = sandbox({ submit: '#!/bin/sh\necho "$SPARK_CONNECT_MODE,${SPARK_REMOTE-unset} $*"\n' });
    fs.chmodSync(box.at('submit'), 0o755);
    vi.stubEnv('SPARK_CONNECT_MODE', '1').stubEnv('SPARK_REMOTE', 'local');
    const log = fs.openSync(box.at('log'), 'w');
    await once(
      launch(box.at('submit'), { master: 'local', submitArgs: ['--conf', 'spark.api.mode=connect'] }, [], log),
      'exit',
    );
    fs.closeSync(log);
    expect(box.read('log')).toMatch(/^0,unset .*spark.api.mode=connect .*spark.api.mode=classic/);
  },
);
