import { quote, SortError } from '../base/errors';
import type { Partitioning } from '../base/partitioning';
import type { Files } from '../platform/files';
import type { Platform } from '../platform/platform';
import { type KeyEncoder, numberReader } from '../records/keys/key-encoder';
import type { RecordPartitioner } from './hash';

type ScriptValue = string | number | bigint;
type GetPartition = (key: ScriptValue | ScriptValue[], record: string, numPartitions: number) => unknown;

interface ScriptModule {
  getPartition?: unknown;
  default?: ScriptModule;
}

/** The user's own `getPartition`. Each job loads it in new threads, so an edit takes effect on the next run. */
export async function scriptPartitioner(
  encoder: KeyEncoder,
  { script, partitions }: { script: string; partitions: number },
  platform: Platform,
): Promise<RecordPartitioner> {
  const getPartition = await load(script, platform);
  const readers = encoder.reading.keys.map(({ type }, component): ((index: number) => ScriptValue) => {
    if (type !== 'number') return (index) => encoder.values(component).text(index);
    const numberAt = numberReader(encoder, component);
    return (index) => numberAt(index) ?? NaN;
  });
  return ({ records }) =>
    (index) => {
      const key = readers.length === 1 ? readers[0](index) : readers.map((read) => read(index));
      const fail = (what: string, remedy: string, scriptLine?: number): SortError =>
        new SortError('script', `For the key ${quote(String(key))}, getPartition ${what}. ${remedy}`, {
          offset: records.start[index],
          scriptLine,
        });
      let result: unknown;
      try {
        result = getPartition(key, records.text(index), partitions);
      } catch (error) {
        const { thrown, scriptLine } = describeThrow(error, script, platform);
        throw fail(`threw ${thrown}`, 'Mend the script and run again.', scriptLine);
      }
      const partition = typeof result === 'bigint' ? Number(result) : result;
      if (typeof partition === 'number' && partition >>> 0 === partition && partition < partitions) return partition;
      const shown = typeof result === 'string' ? quote(result) : String(result);
      throw fail(`in ${script} returned ${shown}`, `It must return a whole number from 0 to ${partitions - 1}.`);
    };
}

/** Gives a script its absolute path, and refuses one that is not there before any work. */
export function findScript(partitioning: Partitioning, files: Files): Partitioning {
  if (partitioning.partitioner !== 'script') return partitioning;
  const script = files.paths.resolve(partitioning.script);
  if (files.lookUp(script)?.kind === 'file') return { ...partitioning, script };
  throw new SortError('script', `There is no script at ${script}.`, { option: 'script' });
}

async function load(script: string, platform: Platform): Promise<GetPartition> {
  let module: ScriptModule;
  try {
    module = (await platform.importScript(script)) as ScriptModule;
  } catch (error) {
    const { thrown, scriptLine } = describeThrow(error, script, platform);
    throw new SortError('script', `The script did not load: ${thrown}. Mend it and run again.`, { scriptLine });
  }
  const getPartition = module.getPartition ?? module.default?.getPartition;
  if (typeof getPartition === 'function') return getPartition as GetPartition;
  throw new SortError('script', `${script} exports no function getPartition(key, record, numPartitions). Add one.`);
}

/** What was thrown, with the script's line if the stack names one. */
function describeThrow(error: unknown, script: string, platform: Platform): { thrown: string; scriptLine?: number } {
  const stack = (error instanceof Error && error.stack) || '';
  const line = platform
    .scriptNames(script)
    .map((name) => /^\d+/.exec(stack.split(`${name}:`)[1] ?? ''))
    .find(Boolean);
  const thrown = `${String(error).split('\n')[0]} (${script}${line ? `, line ${line[0]}` : ''})`;
  return { thrown, scriptLine: line ? Number(line[0]) : undefined };
}
