import fs from 'node:fs';
import path from 'node:path';
import { packageExtension } from '../../../scripts/package.mjs';
import { installBrowser } from './install.mjs';
import { CodeServer } from './server.mjs';
import { makeHome } from './with-vscode.mjs';

/** Packs and installs the extension once, for every `withVSCode` that `body` or its child processes start. */
export async function withExtension(body) {
  installBrowser();
  const home = makeHome();
  try {
    const extensionsDir = path.join(home, 'extensions');
    new CodeServer(home, { extensionsDir }).install(await packageExtension(home));
    process.env.TOTAL_SORT_EXTENSIONS = extensionsDir;
    return await body();
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
