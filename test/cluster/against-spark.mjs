// Times a job on Spark beside Spark's own sort of the same lines: `node test/cluster/against-spark.mjs FILE...`.
// Both make four parts on `local[2]`, both times include Spark's start, and the two outputs must be the same text.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from '../../scripts/build.mjs';
import { main, root } from '../../scripts/tools.mjs';
import { installSpark } from './install.mjs';

const MASTER = 'local[2]';
const PARTS = '4';
/** What Total Sort sets under a local master helps plain Spark too. */
const UNCOMPRESSED = ['compress', 'spill.compress'].map((name) => `--conf=spark.shuffle.${name}=false`);

async function digestOf(folder) {
  const hash = createHash('sha1');
  for (const name of fs.readdirSync(folder).sort()) {
    if (name.startsWith('part-'))
      for await (const chunk of fs.createReadStream(path.join(folder, name))) hash.update(chunk);
  }
  return hash.digest('hex');
}

await main(async () => {
  const sparkHome = installSpark();
  await build(['cli', 'worker', 'spark-task', 'spark-driver']);
  const env = { ...process.env, SPARK_HOME: sparkHome, SPARK_LOCAL_IP: '127.0.0.1' };
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-against-'));
  const output = path.join(dir, 'output');

  async function time(program, args) {
    const start = performance.now();
    execFileSync(program, args, { env, stdio: 'pipe' });
    const result = { seconds: (performance.now() - start) / 1000, digest: await digestOf(output) };
    fs.rmSync(output, { recursive: true });
    return result;
  }

  try {
    for (const input of process.argv.slice(2)) {
      const job = [input, '--format', 'lines', '--key', '0:text', '--partitions', PARTS, '--parts', output];
      const ours = await time(process.execPath, [path.join(root, 'dist', 'cli.js'), ...job, '--spark', MASTER]);
      const script = [...UNCOMPRESSED, path.join(import.meta.dirname, 'plain-sort.py'), input, output, PARTS];
      const plain = await time(path.join(sparkHome, 'bin', 'spark-submit'), ['--master', MASTER, ...script]);
      if (ours.digest !== plain.digest) throw new Error(`The two outputs for ${input} differ.`);
      const size = `${Math.round(fs.statSync(input).size / 1e6)} MB`;
      console.log(`${input}, ${size}: Total Sort ${ours.seconds.toFixed(1)} s, Spark ${plain.seconds.toFixed(1)} s`);
    }
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
});
