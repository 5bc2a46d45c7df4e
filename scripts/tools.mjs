// What the project's scripts share. It imports no package, because it runs before they are installed.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program to its end with the terminal attached, and throws if it fails. */
export function run(program, args, options = {}) {
  const { status, signal, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) {
    throw new Error(`${[path.basename(program), ...args].join(' ')} failed (${error?.message ?? signal ?? status}).`);
  }
}

export function node(args, options) {
  run(process.execPath, args, options);
}

/** On Windows npm is a batch file, which only a shell can start. So `args` must hold no paths. */
export function npm(args, options) {
  run('npm', args, { shell: process.platform === 'win32', ...options });
}

/** The path of the first of `names` that is on the PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.join(folder, name + ending))))
    .find((file) => fs.existsSync(file));
}

export function readJson(...steps) {
  return JSON.parse(fs.readFileSync(path.resolve(root, ...steps), 'utf8'));
}

/** Installs the packages unless each is there in the version that package.json names. */
export function installPackages() {
  const isInstalled = ([name, version]) => {
    const manifest = path.join(root, 'node_modules', name, 'package.json');
    return fs.existsSync(manifest) && readJson(manifest).version === version;
  };
  if (!Object.entries(readJson('package.json').devDependencies).every(isInstalled)) {
    npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
  }
}

/** Runs a script's body. A failure ends in one line and exit code 1, since the tool that failed has said the rest. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
