import path from 'node:path';
import * as vscode from 'vscode';
import { REPORT_FILE } from '../../../engine';
import type { Verification } from '../../../engine/verify';
import { runTask } from '../../job/run';
import { withoutLinks } from '../../plain-text';
import { sizeOfFile } from '../../storage';
import type { Editors } from '../editors/editors';
import { revealPlace } from '../editors/places';
import { readingSettings } from '../history/jobs';

/** Checks a folder in the job process, and tells the outcome. It reads no input, whatever the report names. */
export async function verifyFolder(dir: string, title: string, editors: Editors): Promise<Verification> {
  const hasReport = (await sizeOfFile(path.join(dir, REPORT_FILE))) !== undefined;
  const request = { dir, inputs: [], options: hasReport ? {} : readingSettings() };
  const verification = await runTask('verify', request, { title: `Verifying ${title}` });
  const { summary, notes, fault } = verification;
  // The path of a job in the extension's storage would mean nothing to the user.
  const message = withoutLinks(
    [summary, ...notes]
      .join(' ')
      .replaceAll(dir + path.sep, '')
      .replaceAll(dir, () => title),
  );
  if (!fault) void vscode.window.showInformationMessage(message);
  else {
    const { place } = fault;
    void vscode.window
      .showErrorMessage(message, ...(place ? ['Show the Line'] : []))
      .then((picked) => (picked && place ? revealPlace(editors, place) : undefined));
  }
  return verification;
}
