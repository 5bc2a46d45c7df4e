import * as vscode from 'vscode';
import { type JobOptions, PARTITION_OPTIONS, parseOptions } from '../../engine';
import { activeUri } from '../inputs';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';
import { findSavedJob } from '../saved-jobs';
import { without } from '../settings';
import { copySample } from './samples';

/** The file that a partitioner is being chosen for, and how it is read: as in the panel, or else as it was saved. */
export interface ChosenFile {
  uri: vscode.Uri;
  reading: JobOptions;
}

/** The walkthrough names a `sample`. Otherwise it is the file of a menu or of the active tab, or the panel's. */
export async function chosenFile(
  results: Results,
  context: vscode.ExtensionContext,
  { uris }: Invocation,
  sample?: unknown,
): Promise<ChosenFile | undefined> {
  const shown = await results.shownJob();
  const active = uris.at(0) ?? activeUri();
  // A result, a script or a settings file is open because of the job in the panel, and is not what is to be sorted.
  const isData = active && active.scheme !== 'total-sort' && !/\.[cm]?js$|\/settings\.json$/.test(active.path);
  const uri = typeof sample === 'string' ? await copySample(context, sample) : isData ? active : shown?.uri;
  if (!uri) return undefined;
  const options = (shown?.uri.toString() === uri.toString() ? shown.options : undefined) ?? findSavedJob(uri)?.options;
  return { uri, reading: without(parseOptions(options ?? {}), PARTITION_OPTIONS) };
}
