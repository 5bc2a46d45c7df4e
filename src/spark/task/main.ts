// The program that executors pipe records through: `node TASK KIND PLAN`. Spark puts the job's files beside it.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { nodePlatform } from '../../node/platform';
import type { Plan } from '../plan';
import { failureLine } from '../wire';
import { runTask, type TaskKind } from './run-task';

// On YARN the files are links into separate folders, so `__dirname` would lead away from the others.
const [, program, kind, planFile] = process.argv;
const shipped = (name: string): string => path.join(path.dirname(program), path.basename(name));

// What a partitioner script prints must not pass for records.
const toSpark = process.stdout.write.bind(process.stdout);
const write = (ascii: string): unknown => toSpark(ascii, 'latin1');
process.stdout.write = process.stderr.write.bind(process.stderr);

async function main(): Promise<void> {
  if (typeof zlib.crc32 === 'function') {
    const plan = JSON.parse(fs.readFileSync(shipped(planFile), 'utf8')) as Plan;
    if (plan.partitioning.partitioner === 'script') plan.partitioning.script = shipped(plan.partitioning.script);
    await runTask(kind as TaskKind, plan, nodePlatform(), process.stdin.iterator({ destroyOnReturn: false }), write);
  } else {
    const message = `An executor has Node ${process.version}, but needs 20.15 or later. Set spark.totalSort.node to a newer one.`;
    write(failureLine({ failure: { code: 'spark', message } }));
  }
  // Spark would report a broken pipe in place of a failure that it has yet to read. A script may have left timers.
  const exit = (): unknown => toSpark('', () => process.exit());
  if (process.stdin.readableEnded) exit();
  else process.stdin.on('end', exit).resume();
}

void main();
