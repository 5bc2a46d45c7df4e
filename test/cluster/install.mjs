import fs from 'node:fs';
import path from 'node:path';
import { findProgram, root, run } from '../../scripts/tools.mjs';

const VERSION = '4.1.2';

/** Returns Spark's folder: `SPARK_HOME`, or else conda-forge's pyspark, which it installs under .cache if need be. */
export function installSpark() {
  const missing = ['java', 'python3'].filter((name) => !findProgram(name));
  if (missing.length > 0) throw new Error(`Spark needs Java 17 and Python 3.10, or later. Install: ${missing}.`);
  if (process.env.SPARK_HOME) return process.env.SPARK_HOME;

  const prefix = path.join(root, '.cache', `spark-${VERSION}`);
  // An environment's record of a package is written after the package's files.
  const records = path.join(prefix, 'conda-meta');
  if (!fs.existsSync(records) || !fs.readdirSync(records).some((name) => name.startsWith('pyspark-'))) {
    const micromamba = findProgram('micromamba');
    if (!micromamba) throw new Error('Set SPARK_HOME to Spark 4.1 or later, or install micromamba to have it fetched.');
    console.log(`Installing Spark ${VERSION} (450 MB) in ${prefix}`);
    fs.rmSync(prefix, { recursive: true, force: true });
    const source = ['--override-channels', '--channel', 'conda-forge', '--no-deps', `pyspark=${VERSION}`];
    run(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]);
  }
  return path.join(prefix, 'pyspark');
}
