import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { TIMEOUT_MS } from './eventually.mjs';
import { installBrowser } from './install.mjs';
import { CodeServer } from './server.mjs';
import { ARTIFACTS, Workbench } from './workbench.mjs';

/** The browser may reach nothing but the server. */
const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** A space and a non-ASCII letter, so that every test also shows that such paths work. */
export function makeHome() {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'total sört ')));
}

export function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/**
 * Calls `body` with a `Workbench`: real VS Code in a headless browser, with the .vsix that the runner installed. All of
 * it is gone afterwards. A failure leaves a screenshot and the log under .cache/editor-tests.
 *
 * - `files`: the workspace's content, by relative path.
 * - `settings`: the user's settings.
 * - `keybindings`: the user's key bindings, which is how a test passes an argument to a command.
 * - `restricted`: start in Restricted Mode.
 * - `runsSuite`: the body loads the window itself, with `runInHost`.
 */
export async function withVSCode(setup, body) {
  const {
    files = {},
    settings,
    keybindings = [],
    restricted,
    runsSuite,
    viewport = { width: 1440, height: 900 },
  } = setup;
  const extensionsDir = process.env.TOTAL_SORT_EXTENSIONS;
  if (!extensionsDir) throw new Error('Run the editor tests with: npm run test:editor');

  const home = makeHome();
  const workspace = path.join(home, 'workspace');
  writeFiles(workspace, files);
  const server = new CodeServer(home, { settings, extensionsDir });
  writeFiles(path.dirname(server.settingsFile), { 'keybindings.json': JSON.stringify(keybindings) });

  let browser;
  let workbench;
  try {
    const origin = await server.start({ restricted, runsSuite });
    browser = await chromium.launch({ executablePath: installBrowser(), args: BROWSER_FLAGS });
    const page = await browser.newPage({ viewport, locale: 'en-US' });
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on('console', (message) => (server.log += `[browser] ${message.text()}\n`));
    workbench = new Workbench({ page, origin, workspace, home, settingsFile: server.settingsFile });
    if (!runsSuite) {
      await workbench.load();
      await page.locator('.explorer-folders-view').waitFor();
    }
    return await body(workbench);
  } catch (error) {
    const name = `failure-${process.pid}-${Date.now()}`;
    writeFiles(ARTIFACTS, { [`${name}.log`]: server.log });
    await workbench?.screenshot(name).catch(() => {});
    console.error(`See ${path.join(ARTIFACTS, name)}.png and .log`);
    throw error;
  } finally {
    await browser?.close();
    await server.stop();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
