// Builds the extension and packs it as a .vsix in the project's root.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { build } from './build.mjs';
import { main, readJson, root } from './tools.mjs';

const MAX_BYTES = 2_000_000;

/** Returns the path of the .vsix. */
export async function packageExtension(folder = root) {
  await build();
  const { name, version } = readJson('package.json');
  const packagePath = path.join(folder, `${name}-${version}.vsix`);
  // All packages are bundled, and there is no public repository for the README's links to point into.
  const standalone = { dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false };
  await createVSIX({ cwd: root, packagePath, ...standalone });
  const { size } = fs.statSync(packagePath);
  if (size > MAX_BYTES) throw new Error(`${packagePath} has ${size} bytes, and must stay under ${MAX_BYTES}.`);
  return packagePath;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await main(() => packageExtension());
