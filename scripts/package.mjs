// Builds the extension and packs it as a .vsix in the project's root: `npm run package [-- REPOSITORY]`.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { build } from './build.mjs';
import { main, readJson, root } from './tools.mjs';

const MAX_BYTES = 2_000_000;

const README = 'dist/README.md';

/** The README without the list of the manual's pages, pictures, and links that only work in a repository. */
function standingAlone(readme) {
  return readme
    .replace(/\n## Manual\n[^]*/, '')
    .replace(/!\[.*\]\((?!https:).*\)\n\n/g, '')
    .replace(/\[([^\]]+)\]\((?!https:)([^)]+)\)/g, '$1 (`$2` in the source)');
}

/** Returns the path of the .vsix. With the address of a `repository`, the README's links and pictures point there. */
export async function packageExtension(folder = root, repository = undefined) {
  await build();
  const { name, version } = readJson('package.json');
  const packagePath = path.join(folder, `${name}-${version}.vsix`);
  const readme = fs.readFileSync(path.join(root, 'README.md'), 'utf8');
  fs.writeFileSync(path.join(root, README), repository ? readme : standingAlone(readme));
  const home = repository?.replace(/(?:\.git|\/)$/, '');
  const links = home && { baseContentUrl: `${home}/blob/HEAD`, baseImagesUrl: `${home}/raw/HEAD` };
  // All packages are bundled.
  await createVSIX({
    cwd: root,
    packagePath,
    readmePath: README,
    dependencies: false,
    allowMissingRepository: true,
    ...links,
  });
  const { size } = fs.statSync(packagePath);
  if (size > MAX_BYTES) throw new Error(`${packagePath} has ${size} bytes, and must stay under ${MAX_BYTES}.`);
  return packagePath;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await main(() => packageExtension(root, process.argv[2]));
