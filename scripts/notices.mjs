import fs from 'node:fs';
import path from 'node:path';
import { readJson, root } from './tools.mjs';

/** The licences of the packages that contributed code to the bundles that esbuild's `metafiles` describe. */
export function thirdPartyNotices(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) => Object.values(outputs).flatMap((file) => Object.keys(file.inputs)));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = readJson(folder, 'package.json');
    const file = fs.readdirSync(path.resolve(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} is bundled, but has no licence file to pass on.`);
    return `${name} ${version} (${license})\n\n${fs.readFileSync(path.resolve(root, folder, file), 'utf8').trim()}`;
  });
  return `${['Total Sort bundles the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
