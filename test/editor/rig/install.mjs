// Gets the two programs that the editor tests need: code-server, which is the real workbench, and a browser for it.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { findProgram, npm, root, run } from '../../../scripts/tools.mjs';

/** code-server 4.N is VS Code 1.N. The default is the oldest that the extension supports. */
const version = process.env.CODE_SERVER_VERSION ?? '4.100.3';

/** Returns code-server's folder, installing it from the npm registry on first use. */
export function installCodeServer() {
  const home = path.join(root, '.cache', `code-server-${version}`);
  const server = path.join(home, 'node_modules', 'code-server');
  const stamp = path.join(home, 'installed');
  if (fs.existsSync(stamp)) return server;

  console.log(`Installing code-server ${version} into ${home}`);
  fs.mkdirSync(home, { recursive: true });
  // Install scripts stay off, because they download binaries. These versions of ripgrep and argon2 carry theirs.
  const manifest = {
    private: true,
    dependencies: { 'code-server': version, '@vscode/ripgrep': '1.18.0' },
    overrides: { argon2: '0.44.0' },
  };
  fs.writeFileSync(path.join(home, 'package.json'), JSON.stringify(manifest));
  const install = ['install', '--ignore-scripts', '--omit=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  const workbench = path.join(server, 'lib', 'vscode');
  npm(install, { cwd: home });
  npm([...install, '--legacy-peer-deps'], { cwd: workbench });

  // `findFiles` needs ripgrep where VS Code's own install script would have put it.
  const rg = process.platform === 'win32' ? 'rg.exe' : 'rg';
  const ripgrep = createRequire(stamp).resolve(`@vscode/ripgrep-${process.platform}-${process.arch}/bin/${rg}`);
  fs.cpSync(ripgrep, path.join(workbench, 'node_modules', '@vscode', 'ripgrep', 'bin', rg));
  fs.writeFileSync(stamp, '');
  return server;
}

const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findBrowser() {
  const onPath = findProgram('chromium', 'chromium-browser', 'google-chrome');
  return process.env.CHROMIUM ?? onPath ?? (fs.existsSync(MAC_CHROME) ? MAC_CHROME : undefined);
}

/** Returns the browser's path. Only root on a system with apt gets it installed unasked. */
export function installBrowser() {
  if (!findBrowser() && process.getuid?.() === 0 && findProgram('apt-get')) {
    console.log('Installing Chromium');
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], { env });
    run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', 'chromium'], { env });
  }
  const browser = findBrowser();
  if (browser) return browser;
  throw new Error(
    'The editor tests need Chromium or Chrome. Install one (on Debian: sudo apt-get install chromium), ' +
      'or set CHROMIUM to its path.',
  );
}
