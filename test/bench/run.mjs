// npm run bench [-- --runs N] [--serial] [GROUP or part of a row's name...]: times the command line beside its peers.
import { execSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from '../../scripts/build.mjs';
import { contendersOf } from './contenders.mjs';
import { ensureData } from './data.mjs';
import { serialShare } from './serial-share.mjs';
import { GROUPS } from './workloads.mjs';

const PEERS = ['GNU sort', 'DuckDB', 'Polars'];
/** A setting that is this many times slower than the best peer in the first round is not run again. */
const HOPELESS = 1.5;

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '5' }, serial: { type: 'boolean' } },
  allowPositionals: true,
});
const cache = path.join(import.meta.dirname, '../../.cache/bench');
const output = path.join(cache, 'output');
const tiny = path.join(import.meta.dirname, '../../media/samples/numbers.txt');

function installPeers() {
  if (fs.existsSync(path.join(import.meta.dirname, 'node_modules/nodejs-polars'))) return;
  // npm leaves Polars' binary out on Node 20 unless it is named.
  const binary = `nodejs-polars-${process.platform}-${process.arch}${process.platform === 'linux' ? '-gnu' : ''}@0.26.1`;
  execSync(`npm install --no-save --no-package-lock --loglevel=error ${binary}`, {
    cwd: import.meta.dirname,
    stdio: ['ignore', 2, 2],
  });
}

/** Seconds of wall time for the whole process, or Infinity for a peer that cannot keep to a memory limit. */
function time({ name, argv: [command, ...args], stdout }) {
  fs.rmSync(output, { recursive: true, force: true });
  const target = stdout ? fs.openSync(output, 'w') : 'ignore';
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, {
    stdio: ['ignore', target, 'pipe'],
    // Node reads the extra certificates at every start, which costs each contender on it 30 ms.
    env: { ...process.env, POLARS_MAX_THREADS: '2', NODE_EXTRA_CA_CERTS: undefined },
  });
  const seconds = (performance.now() - start) / 1000;
  if (stdout) fs.closeSync(target);
  if (status !== 0 && stderr.includes('Out of Memory Error')) return Infinity;
  if (status !== 0) throw new Error(`${name} failed: ${stderr}`);
  return seconds;
}

/** Parts count as one file, with the header that each of them repeats once. */
async function digestOfOutput({ header }) {
  const parts = fs.statSync(output).isDirectory() && fs.readdirSync(output).filter((name) => name.startsWith('part-'));
  const hash = createHash('sha1');
  const files = parts ? parts.sort().map((name) => path.join(output, name)) : [output];
  for (const [index, file] of files.entries()) {
    let repeatsHeader = header && index > 0;
    for await (const chunk of fs.createReadStream(file, { highWaterMark: 1 << 22 })) {
      hash.update(repeatsHeader ? chunk.subarray(chunk.indexOf('\n') + 1) : chunk);
      repeatsHeader = false;
    }
  }
  return hash.digest('hex');
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

async function measure(workload) {
  const contenders = contendersOf(workload, ensureData(workload.data, cache), output);
  const [ours, ...peers] = contenders;
  // Untimed, so that the input is in the page cache.
  time(ours);
  for (const contender of contenders) {
    contender.times = [time(contender)];
    if (contender.times[0] === Infinity) continue;
    contender.digest = await digestOfOutput(workload);
    if (contender.digest !== ours.digest)
      throw new Error(`${workload.name}: the output of ${contender.name} differs from ours.`);
  }
  const fastest = (some) => Math.min(...some.map(({ times }) => median(times)));
  const close = [ours, ...peers.filter(({ times }) => times[0] < HOPELESS * fastest(peers))];
  for (let round = 1; round < Number(values.runs); round++)
    for (const contender of close) contender.times.push(time(contender));

  const seconds = (some) => {
    if (some.length === 0) return '';
    return fastest(some) === Infinity ? 'out of memory' : `${fastest(some).toFixed(2)} s`;
  };
  const cells = PEERS.map((peer) => seconds(peers.filter(({ name }) => name === peer)));
  const ratio = peers.length > 0 ? `${(fastest(peers) / fastest([ours])).toFixed(2)}x` : '';
  return [workload.name, seconds([ours]), ...cells, ratio];
}

/** The serial share, and by Amdahl's law how much faster than two cores eight would be. */
function measureSerial(workload) {
  const share = serialShare(workload, ensureData(workload.data, cache), output, tiny);
  const timeOn = (cores) => share + (1 - share) / cores;
  return [workload.name, `${(100 * share).toFixed(1)}%`, `${(timeOn(2) / timeOn(8)).toFixed(1)}x`];
}

function measureStartUp() {
  const pair = [contendersOf({}, tiny, output)[0], { name: 'Node', argv: [process.execPath, '-e', '0'] }];
  const rounds = Array.from({ length: 31 }, () => pair.map(time));
  const [ours, node] = pair.map((_, i) => Math.round(1000 * median(rounds.map((round) => round[i]))));
  console.log(`\n200 numbers: ${ours} ms, against ${node} ms for node -e 0.`);
}

installPeers();
await build(['cli', 'worker']);
fs.mkdirSync(cache, { recursive: true });
const wanted = positionals.length > 0 ? positionals : ['main'];
const isWanted = (group, name) =>
  wanted.some((word) => word === 'all' || word === group || (!(word in GROUPS) && name.includes(word)));
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

console.log(`Node ${process.version}, ${os.availableParallelism()} ${process.arch} cores, medians of ${values.runs}\n`);
const [columns, measureRow] = values.serial
  ? [['Serial share', 'Eight cores over two, predicted'], measureSerial]
  : [['Total Sort', ...PEERS, 'Lead'], measure];
printRow(['Workload', ...columns]);
printRow(Array(columns.length + 1).fill('---'));
for (const [group, workloads] of Object.entries(GROUPS)) {
  for (const workload of workloads) if (isWanted(group, workload.name)) printRow(await measureRow(workload));
}
measureStartUp();
fs.rmSync(output, { recursive: true, force: true });
