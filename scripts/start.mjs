// `npm start [-- FILE [FLAG...]]`: sorts the sample or FILE into parts, shows the job, and packs the extension.
import fs from 'node:fs';
import path from 'node:path';
import { installPackages, main, node, readJson, root } from './tools.mjs';

const LOG_LINES = 100;

function sampleArguments() {
  const flagOf = (option) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const options = Object.entries(readJson('media', 'samples', 'numbers.options.json'));
  const flags = options.flatMap(([option, value]) => [flagOf(option), String(value)]);
  return [path.join(root, 'media', 'samples', 'numbers.txt'), ...flags];
}

function show(dir) {
  const { boundaries, parts, records: counts, totallyOrdered } = readJson(dir, '_report.json');
  const log = fs.readFileSync(path.join(dir, '_merge.log'), 'utf8').trimEnd().split('\n');
  console.log(`\nBoundaries: ${boundaries.join(', ') || 'none'}\n\nMerge log`);
  for (const line of log.slice(0, LOG_LINES)) console.log(`  ${line}`);
  if (log.length > LOG_LINES) console.log(`  … and ${log.length - LOG_LINES} more lines in _merge.log`);
  console.log(`\nParts, ${totallyOrdered ? '' : 'not '}totally ordered, in ${dir}`);
  for (const { name, records, firstKey, lastKey } of parts) {
    console.log(
      `  ${name}  ${records} record${records === 1 ? '' : 's'}${records > 0 ? `, ${firstKey} to ${lastKey}` : ''}`,
    );
  }
  if (counts.skipped > 0) console.log(`  _skipped      ${counts.skipped} that could not be sorted`);
  if (counts.unreadableKeys > 0) console.log(`Empty or unreadable keys, which sort last: ${counts.unreadableKeys}`);
  if (counts.duplicates > 0) console.log(`Duplicates left out: ${counts.duplicates}`);
}

await main(async () => {
  installPackages();
  const { packageExtension } = await import('./package.mjs');
  const vsix = await packageExtension();

  const given = process.argv.slice(2);
  const dir = path.join(root, '.cache', 'output');
  const job = [...(given.length > 0 ? given : sampleArguments()), '--parts', dir, '--overwrite', '--quiet'];
  // npm runs scripts in the project's root, but FILE is relative to where the user stands.
  node([path.join(root, 'dist', 'cli.js'), ...job], { cwd: process.env.INIT_CWD });
  show(dir);
  console.log(`\nInstall the extension with\n  code --install-extension "${vsix}"`);
  console.log('or try it without installing:\n  npm run editor');
});
