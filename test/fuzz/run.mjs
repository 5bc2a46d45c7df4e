// Runs the properties of the hand-written parsers on fresh seeds: `npm run fuzz -- --minutes 10 [NAME...]`.
// Each NAME.ts in SUITES exports `properties`, a record of fast-check properties. The unit tests run the same ones.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import esbuild from 'esbuild';

const SUITES = ['numbers', 'dates', 'other-keys', 'formats', 'partition-file'];
/** Each property gets the same time in a round, so that a slow one does not starve the rest. */
const TURN_MS = 1000;

const here = path.dirname(fileURLToPath(import.meta.url));
const require = createRequire(import.meta.url);
const fc = require('fast-check');

async function loadProperties(suites) {
  const outdir = path.join(here, '..', '..', '.cache', 'fuzz');
  fs.rmSync(outdir, { recursive: true, force: true });
  await esbuild.build({
    entryPoints: suites.map((suite) => path.join(here, `${suite}.ts`)),
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    external: ['fast-check'],
    sourcemap: 'inline',
  });
  process.setSourceMapsEnabled(true);
  return suites.flatMap((suite) =>
    Object.entries(require(path.join(outdir, `${suite}.cjs`)).properties).map(([name, property]) => ({
      name: `${suite}: ${name}`,
      property,
      cases: 0,
      failed: false,
    })),
  );
}

async function takeTurn(entry) {
  const until = Date.now() + TURN_MS;
  do {
    const result = await fc.check(entry.property, { numRuns: 200 });
    entry.cases += result.numRuns;
    entry.failed = result.failed;
    if (result.failed) {
      console.error(`FAILED ${entry.name}\n${fc.defaultReportMessage(result)}\n`, result.errorInstance ?? '');
    }
  } while (!entry.failed && Date.now() < until);
}

const { values, positionals } = parseArgs({
  options: { minutes: { type: 'string', default: '1' } },
  allowPositionals: true,
});
if (!(Number(values.minutes) > 0) || positionals.some((suite) => !SUITES.includes(suite))) {
  console.error(`Usage: npm run fuzz -- [--minutes N] [${SUITES.join(' | ')}]...`);
  process.exit(2);
}

const entries = await loadProperties(positionals.length > 0 ? positionals : SUITES);
const deadline = Date.now() + 60_000 * Number(values.minutes);
do {
  for (const entry of entries) if (!entry.failed) await takeTurn(entry);
} while (Date.now() < deadline && entries.some(({ failed }) => !failed));

for (const { name, cases, failed } of entries) {
  console.log(`${failed ? 'FAILED' : 'ok    '} ${cases.toLocaleString('en-US').padStart(11)} cases  ${name}`);
}
process.exitCode = entries.some(({ failed }) => failed) ? 1 : 0;
