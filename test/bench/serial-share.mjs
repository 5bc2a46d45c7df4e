// The share of a job that only the coordinating thread can do, which is what more cores cannot shorten.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { sum } from 'd3-array';
import { contendersOf } from './contenders.mjs';

/** The methods under which all work runs that any thread could take. After an `await`, each is the root of its stack. */
const TASK_FRAMES = ['answer', 'mapSplit', 'findKeys', 'writeInTurn'];

/** Seconds inside and outside of tasks, from a profile of the job on one thread. */
function profile(workload, input, output) {
  const file = `${output}.cpuprofile`;
  const [node, ...args] = contendersOf({ ...workload, threads: 1 }, input, output)[0].argv;
  const flags = ['--cpu-prof', `--cpu-prof-dir=${path.dirname(file)}`, `--cpu-prof-name=${path.basename(file)}`];
  fs.rmSync(output, { recursive: true, force: true });
  execFileSync(node, [...flags, ...args], { stdio: 'ignore' });
  const { nodes, samples, timeDeltas } = JSON.parse(fs.readFileSync(file, 'utf8'));
  fs.rmSync(file);

  const byId = new Map(nodes.map((each) => [each.id, each]));
  const inTasks = new Set(
    nodes.filter(({ callFrame }) => TASK_FRAMES.includes(callFrame.functionName)).map(({ id }) => id),
  );
  for (const id of inTasks) byId.get(id).children?.forEach((child) => inTasks.add(child));
  const seconds = (isTask) => sum(samples, (id, i) => (inTasks.has(id) === isTask ? timeDeltas[i] / 1e6 : 0));
  return { tasks: seconds(true), serial: seconds(false) };
}

/** Leaves out start-up, which is what a job on the file `tiny` spends outside of tasks. */
export function serialShare(workload, input, output, tiny) {
  const startUp = profile({}, tiny, output).serial;
  const { tasks, serial } = profile(workload, input, output);
  if (tasks === 0) throw new Error(`The profile has no frame called ${TASK_FRAMES[0]}.`);
  return (serial - startUp) / (tasks + serial - startUp);
}
