import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Column } from '../bytes';
import { quote, SortError } from '../errors';
import type { Keyer } from '../keys/keyer';
import type { RecordPartitioner } from './assign';
import { numberReader } from './key-value';

type ScriptValue = string | number | bigint;
type GetPartition = (key: ScriptValue | ScriptValue[], record: string, numPartitions: number) => unknown;

interface ScriptModule {
  getPartition?: unknown;
  default?: ScriptModule;
}

/** The user's own `getPartition`. Each job loads it in new threads, so an edit takes effect on the next run. */
export async function scriptPartitioner(keyer: Keyer, script: string, partitions: number): Promise<RecordPartitioner> {
  const getPartition = await load(script);
  const readers = keyer.reading.keys.map(({ type }, component): ((index: number) => ScriptValue) => {
    if (type !== 'number') return (index) => textAt(keyer.values(component), index);
    const numberAt = numberReader(keyer, component);
    return (index) => numberAt(index) ?? NaN;
  });
  return ({ records }) =>
    (index) => {
      const key = readers.length === 1 ? readers[0](index) : readers.map((read) => read(index));
      const fail = (what: string, remedy: string): SortError =>
        new SortError('script', `For the key ${quote(String(key))}, getPartition ${what}. ${remedy}`, {
          offset: records.start[index],
        });
      let result: unknown;
      try {
        result = getPartition(key, textAt(records, index), partitions);
      } catch (error) {
        throw fail(`threw ${describeThrow(error, script)}`, 'Mend the script and run again.');
      }
      const partition = typeof result === 'bigint' ? Number(result) : result;
      if (typeof partition === 'number' && partition >>> 0 === partition && partition < partitions) return partition;
      const shown = typeof result === 'string' ? quote(result) : String(result);
      throw fail(`in ${script} returned ${shown}`, `It must return a whole number from 0 to ${partitions - 1}.`);
    };
}

/** Refuses a script that is not there, before any work. */
export function checkScriptExists(script: string): void {
  if (!fs.statSync(script, { throwIfNoEntry: false })?.isFile()) {
    throw new SortError('script', `There is no script at ${script}.`, { option: 'script' });
  }
}

async function load(script: string): Promise<GetPartition> {
  const { importFile } = await import('./import-file');
  let module: ScriptModule;
  try {
    module = (await importFile(script)) as ScriptModule;
  } catch (error) {
    throw new SortError('script', `The script did not load: ${describeThrow(error, script)}. Mend it and run again.`);
  }
  const getPartition = module.getPartition ?? module.default?.getPartition;
  if (typeof getPartition === 'function') return getPartition as GetPartition;
  throw new SortError('script', `${script} exports no function getPartition(key, record, numPartitions). Add one.`);
}

/** What was thrown, with the script's line if the stack names one. */
function describeThrow(error: unknown, script: string): string {
  const stack = (error instanceof Error && error.stack) || '';
  const real = fs.realpathSync(script);
  const line = [pathToFileURL(real).href, real]
    .map((name) => /^\d+/.exec(stack.split(`${name}:`)[1] ?? ''))
    .find(Boolean);
  return `${String(error).split('\n')[0]} (${script}${line ? `, line ${line[0]}` : ''})`;
}

function textAt({ bytes, start, end }: Column, index: number): string {
  return bytes.buffer.toString('utf8', start[index], end[index]);
}
