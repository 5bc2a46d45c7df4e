import * as vscode from 'vscode';
import type { Failure, JobOptions } from '../../../engine';
import { offersFor, optionAtFault, savedAt } from '../../failure';
import { openSetting } from '../../settings';
import type { Editors } from '../editors/editors';
import { locate, revealPlace } from '../editors/places';
import type { JobRequest } from '../history/history';
import type { Remedies } from '../panel/foreground';

/** The buttons under a job's failure. `retry` runs it again with some changes. */
export function remediesFor(
  failure: Failure,
  request: JobRequest,
  editors: Editors,
  retry: (changes?: JobOptions) => Promise<unknown>,
): Remedies {
  const { origins = {}, options, sources } = request;
  const { place, code, scriptLine = 1 } = failure;
  const [option, where] = [optionAtFault(failure), savedAt(failure, origins)];
  const choices = offersFor(failure, origins).map(({ title, options }) => ({
    label: title,
    retry: () => retry(options),
  }));
  const { script } = options;
  if (code === 'script' && script && !failure.option) {
    const open = (): Promise<void> => revealPlace(editors, { input: script, line: scriptLine });
    choices.unshift({ label: 'Open Script', retry: open });
  }
  // With an option at fault, the same job would only fail again. A script, though, may have been edited.
  if (!option || code === 'script') choices.push({ label: 'Run Again', retry: () => retry() });
  if (option && (where || (code !== 'script' && origins[option] !== 'panel'))) {
    const source = sources.length > 0 ? vscode.Uri.parse(sources[0]) : undefined;
    const label = where?.files === undefined ? 'Open Setting' : 'Edit Saved Job';
    choices.push({ label, retry: () => openSetting(option, where, source) });
  }
  const reveal = place && locate(place, request) && (() => revealPlace(editors, place, request));
  return { choices, reveal, origins };
}
