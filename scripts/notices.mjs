import fs from 'node:fs';
import path from 'node:path';
import { readJson, root } from './tools.mjs';

/** The licences of the packages that contributed code to the bundles that esbuild's `metafiles` describe. */
export function thirdPartyNotices(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) => Object.values(outputs).flatMap((file) => Object.keys(file.inputs)));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license, main = 'index.js' } = readJson(folder, 'package.json');
    const read = (file) => fs.readFileSync(path.resolve(root, folder, file), 'utf8');
    const file = fs.readdirSync(path.resolve(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    // Without a licence file, the notice is the legal comment that starts the code.
    const notice = file ? read(file) : /^\/\*![^]*?\*\//.exec(read(main))?.[0];
    if (!notice) throw new Error(`${name} is bundled, but has no licence to pass on.`);
    return `${name} ${version} (${license})\n\n${notice.trim()}`;
  });
  return `${['Total Sort bundles the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
