// A code-server on loopback, with a profile of its own under one folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { installCodeServer } from './install.mjs';

/** Keeps the workbench off the network, and its own pop-ups out of the way. */
const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  // The desktop's default. A remote window would hide every file over 10 MB behind a placeholder.
  'workbench.editorLargeFileConfirmation': 1024,
  // Recent versions open some editors as a dialog, over the rest of the window.
  'workbench.editor.useModal': 'off',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** A recent code-server needs a newer Node than the project does. */
const nodePath = process.env.CODE_SERVER_NODE ?? process.execPath;

export class CodeServer {
  /** What the server has printed. */
  log = '';
  #process;

  /** Without a `password` any local program can use the server, which suits only a test's short life. */
  constructor(home, { settings = {}, password, extensionsDir = path.join(home, 'extensions') } = {}) {
    this.folder = installCodeServer();
    const dataDir = path.join(home, 'data');
    const config = path.join(home, 'config.yaml');
    this.settingsFile = path.join(dataDir, 'User', 'settings.json');
    fs.mkdirSync(path.dirname(this.settingsFile), { recursive: true });
    fs.writeFileSync(this.settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));
    fs.writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });

    const entry = path.join(this.folder, 'out', 'node', 'entry.js');
    this.args = [entry, '--config', config, '--user-data-dir', dataDir, '--extensions-dir', extensionsDir];
    this.env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
    // A test's temporary files go when its home does. Any other home may be too long a path for a socket.
    if (!password) this.env.TMPDIR = home;
    // Started from a VS Code terminal, code-server would hand its arguments to that VS Code.
    delete this.env.VSCODE_IPC_HOOK_CLI;
    delete this.env.PORT;
  }

  install(vsix) {
    const args = [...this.args, '--install-extension', vsix, '--force'];
    const { status, stdout, stderr } = spawnSync(nodePath, args, { env: this.env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`Could not install ${vsix}:\n${stdout}${stderr}`);
  }

  /** Resolves to the server's origin. `restricted` leaves Workspace Trust on, so that a folder starts untrusted. */
  start({ restricted = false, runsSuite = false } = {}) {
    const flags = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
    if (!restricted) flags.push('--disable-workspace-trust');
    // The versions that have this flag run a suite in the host only with it. It also hides all notifications.
    const hasFlag = fs.readFileSync(path.join(this.folder, 'out', 'node', 'cli.js'), 'utf8').includes('vscode-option');
    if (runsSuite && hasFlag) flags.push('--vscode-option', 'enable-smoke-test-driver');
    // In a process group of its own, so that one signal reaches the extension host and its children.
    this.#process = spawn(nodePath, [...this.args, ...flags], { env: this.env, detached: true, stdio: 'pipe' });
    process.once('exit', this.#kill);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, this.#interrupt);

    return new Promise((resolve, reject) => {
      const fail = (what) => reject(new Error(`code-server ${what}:\n${this.log}`));
      const read = (chunk) => {
        this.log += chunk;
        const origin = /listening on (http:\/\/[\d.]+:\d+)\//.exec(this.log)?.[1];
        if (origin) resolve(origin);
      };
      this.#process.stdout.on('data', read);
      this.#process.stderr.on('data', read);
      this.#process.on('exit', () => fail('ended'));
      setTimeout(() => fail('did not start'), 120_000).unref();
    });
  }

  async stop() {
    const isRunning = this.#process?.exitCode === null && this.#process.signalCode === null;
    const ended = isRunning && once(this.#process, 'exit');
    this.#kill();
    await ended;
    process.off('exit', this.#kill);
    for (const signal of ['SIGINT', 'SIGTERM']) process.off(signal, this.#interrupt);
  }

  #interrupt = () => process.exit(130);

  #kill = () => {
    try {
      process.kill(-this.#process.pid, 'SIGKILL');
    } catch {
      // It never started, or has ended.
    }
  };
}
