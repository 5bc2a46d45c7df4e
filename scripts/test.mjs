// `npm test`: installs what is missing, runs every check, and names the ones that failed.
import { installPackages, main, node, npm } from './tools.mjs';

const script = (name) => () => npm(['run', '--silent', name]);

const CHECKS = {
  formatting: script('format:check'),
  'generated files': () => node(['scripts/generate.mjs', '--check']),
  lint: script('lint'),
  layers: () => node(['node_modules/dependency-cruiser/bin/dependency-cruise.mjs', 'src']),
  types: script('types'),
  'unit tests': script('test:unit'),
  'tests in VS Code': script('test:editor'),
};

await main(() => {
  installPackages();
  const failed = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    console.log(`\n== ${name}`);
    try {
      check();
    } catch {
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}.`);
  console.log('\nAll checks passed.');
});
