// Measures what a byte costs on Spark, for the estimate in docs/spark.md: `node test/cluster/cost.mjs [MEGABYTES]`.
// It sorts 100-byte lines by a random 10-byte key, at a quarter of that size and at the full size. The difference
// leaves out start-up and the JVM's warm-up. It needs Linux, for the executors' processor time.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from '../../scripts/build.mjs';
import { main, node, root } from '../../scripts/tools.mjs';
import { eventually } from '../editor/rig/workbench.mjs';
import { withCluster } from './cluster.mjs';
import { installSpark } from './install.mjs';

const TICKS_PER_SECOND = 100;
const RECORDS_PER_MEGABYTE = 10_000;

function writeInput(file, megabytes) {
  fs.writeFileSync(file, '');
  for (let i = 0; i < megabytes; i++) {
    const text = randomBytes(RECORDS_PER_MEGABYTE * 75).toString('base64');
    fs.appendFileSync(file, text.replace(/(.{10}).(.{88})./g, '$1 $2\n'));
  }
}

function shuffledBytes(eventLog) {
  const written = fs.readFileSync(eventLog, 'utf8').matchAll(/"Shuffle Bytes Written":(\d+)/g);
  return [...written].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
}

/** The processor time of a worker's executors that have ended, their Node tasks' included. */
function endedSeconds(worker) {
  const fields = fs.readFileSync(`/proc/${worker}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

await main(async () => {
  const large = Number(process.argv[2] ?? 1000);
  if (!Number.isInteger(large) || large < 4) throw new Error('Give the size as a whole number of megabytes, from 4.');
  const small = Math.floor(large / 4);
  const sparkHome = installSpark();
  await build(['cli', 'worker', 'spark-task', 'spark-driver']);
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-cost-'));
  const [input, output, events] = ['input', 'output', 'events'].map((name) => path.join(dir, name));
  const conf = {
    'spark.eventLog.enabled': true,
    'spark.eventLog.dir': events,
    'spark.eventLog.compress': false,
    'spark.eventLog.rolling.enabled': false,
  };

  const measure = async (master, workers, megabytes) => {
    const before = workers.map(endedSeconds);
    writeInput(input, megabytes);
    fs.rmSync(events, { recursive: true, force: true });
    fs.mkdirSync(events);
    const job = [input, '--format', 'lines', '--key', '1:text', '--partitions', '4', '--split-size', '64m'];
    node([path.join(root, 'dist', 'cli.js'), ...job, '--parts', output, '--overwrite', '--quiet', '--spark', master]);
    const seconds = JSON.parse(fs.readFileSync(path.join(output, '_report.json'), 'utf8')).elapsedMs / 1000;
    const eventLog = fs.readdirSync(events).find((name) => name.startsWith('app-'));
    const shuffled = shuffledBytes(path.join(events, eventLog)) / (megabytes * 1e6);
    const coreSeconds = await eventually(() => {
      const spent = workers.map((worker, i) => endedSeconds(worker) - before[i]);
      if (Math.min(...spent) < 1) throw new Error('An executor has not ended.');
      return spent.reduce((sum, own) => sum + own);
    });
    const cost = `${seconds.toFixed(1)} s, ${coreSeconds.toFixed(1)} core-seconds on the executors`;
    console.log(`${megabytes} MB: ${cost}, ${shuffled.toFixed(2)} bytes shuffled per byte`);
    return coreSeconds;
  };

  try {
    const both = async (...cluster) => [await measure(...cluster, small), await measure(...cluster, large)];
    const [first, second] = await withCluster(sparkHome, both, { javaOptions: '', conf });
    const perGigabyte = ((second - first) * 1000) / (large - small);
    const hours = (perGigabyte * 1000) / 3600;
    console.log(`${perGigabyte.toFixed(0)} core-seconds per GB, so ${hours.toFixed(0)} core-hours per TB`);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
});
