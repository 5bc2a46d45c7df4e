import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { quote, SortError } from '../engine';

export interface SparkSettings {
  master: string;
  /** By default `SPARK_HOME`, or else `spark-submit` is looked for on the PATH. */
  sparkHome?: string;
  /** Further arguments for `spark-submit`. */
  submitArgs?: readonly string[];
}

/** What the job's correctness rests on. These come after the user's arguments, and so overrule them. */
const FIXED_CONF = {
  // The driver reaches into Spark's JVM, which Spark Connect does not let it do.
  'spark.api.mode': 'classic',
  // A row must be one line.
  'spark.sql.chunkBase64String.enabled': false,
  // With these, blocks have the size that the plan gives them, and none is passed over.
  'spark.sql.files.minPartitionNum': 1,
  'spark.sql.files.ignoreCorruptFiles': false,
  'spark.sql.files.ignoreMissingFiles': false,
  // Shipped files land in the executor's own folder, not in one for the session.
  'spark.sql.artifact.isolation.enabled': false,
};

/** With no network to spare, compressing costs a local job a fifth of its time. The user's arguments overrule these. */
const LOCAL_CONF = { 'spark.shuffle.compress': false, 'spark.shuffle.spill.compress': false };

/** Each of these would turn Spark Connect on. */
const CLASSIC_ENV = { SPARK_CONNECT_MODE: '0', SPARK_CONNECT_MODE_ENABLED: undefined, SPARK_REMOTE: undefined };

const CONNECT_MS = 10_000;

/** Refuses what `spark-submit` would fail on late or obscurely, and returns its path. */
export async function findSpark(settings: SparkSettings, signal?: AbortSignal): Promise<string> {
  const { master, submitArgs = [] } = settings;
  if (process.platform === 'win32') {
    throw new SortError('spark', 'Spark jobs cannot be submitted from Windows. Use WSL, or a machine of the cluster.');
  }
  if (!/^(?:local(?:\[.+\])?|local-cluster\[.+\]|yarn|(?:spark|k8s):\/\/.+)$/.test(master)) {
    throw new SortError('spark', `${quote(master)} is not a Spark master. Give local[4], spark://HOST:7077 or yarn.`);
  }
  if (/(?:--deploy-mode|spark\.submit\.deployMode)[ =]cluster/.test(submitArgs.join(' '))) {
    throw new SortError('spark', "Spark's driver must run on this machine. Leave out the cluster deploy mode.");
  }
  if (submitArgs.some((arg) => /^(?:--remote\b|(?:--conf=)?spark\.remote=)/.test(arg))) {
    throw new SortError('spark', 'The job cannot run through Spark Connect. Leave out the remote, and name a master.');
  }
  const program = findSubmit(settings.sparkHome || process.env.SPARK_HOME);
  if (master.startsWith('spark://')) await checkMaster(master, signal);
  return program;
}

function findSubmit(home: string | undefined): string {
  const folders = home ? [path.resolve(home, 'bin')] : (process.env.PATH ?? '').split(path.delimiter);
  const found = folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, 'spark-submit'))
    .find((file) => fs.existsSync(file));
  if (found) return found;
  const problem = home ? `There is no spark-submit in ${folders[0]}.` : 'There is no spark-submit on the PATH.';
  const remedy = 'Install Spark, and name its folder in SPARK_HOME (in VS Code, totalSort.spark.home).';
  throw new SortError('spark', `${problem} ${remedy}`);
}

/** Spark itself tries a dead master for a minute. Of several, one is enough. */
async function checkMaster(master: string, signal?: AbortSignal): Promise<void> {
  const reach = async (address: string): Promise<void> => {
    const [, host = address, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
    if (port === undefined) throw new Error('it names no port');
    const socket = net.connect({ host, port: Number(port), timeout: CONNECT_MS, signal });
    socket.on('timeout', () => socket.destroy(new Error('timed out')));
    await once(socket, 'connect');
    socket.destroy();
  };
  try {
    await Promise.any(master.slice('spark://'.length).split(',').map(reach));
  } catch (error) {
    const { code, message } = (error as AggregateError).errors[0] as NodeJS.ErrnoException;
    const remedy = 'Check its address, and that it is running.';
    throw new SortError('spark', `The Spark master ${master} does not answer (${code ?? message}). ${remedy}`);
  }
}

/** Starts `spark-submit` in a process group of its own, with all that it prints going to the file `log`. */
export function launch(program: string, settings: SparkSettings, application: string[], log: number): ChildProcess {
  const { master, sparkHome, submitArgs = [] } = settings;
  const isLocal = master.startsWith('local');
  const args = [
    ...['--name', 'Total Sort', ...asArguments(isLocal ? LOCAL_CONF : {}), ...submitArgs],
    ...['--master', master, '--deploy-mode', 'client', ...asArguments(FIXED_CONF)],
  ];
  // Without a locale, Java cannot open a path that is not ASCII. A local job opens no port to other machines.
  const defaults = { LANG: 'C.UTF-8', ...(isLocal && { SPARK_LOCAL_IP: '127.0.0.1' }) };
  const env = {
    ...defaults,
    ...process.env,
    ...CLASSIC_ENV,
    ...(sparkHome && { SPARK_HOME: path.resolve(sparkHome) }),
  };
  return spawn(program, [...args, ...application], { env, detached: true, stdio: ['ignore', log, log] });
}

function asArguments(conf: Record<string, string | number | boolean>): string[] {
  return Object.entries(conf).flatMap(([name, value]) => ['--conf', `${name}=${value}`]);
}
