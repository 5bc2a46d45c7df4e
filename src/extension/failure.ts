import * as vscode from 'vscode';
import { describeFailure, type Failure, type JobOptions, type OptionName, OPTIONS, toFailure } from '../engine';
import { withoutLinks } from './plain-text';
import { describePlace, openSetting, type Origins, type SavedAt, settingName } from './settings';

export interface Offer extends vscode.MessageItem {
  options?: JobOptions;
}

const OPEN_SETTING: Offer = { title: 'Open Setting' };

/** The options that mean nothing once the first is gone. */
const DEPENDENTS: Partial<Record<OptionName, OptionName[]>> = {
  boundaries: ['partitioner'],
  script: ['partitioner'],
  hashField: ['partitioner'],
};

/** The option that a failure is about. */
export function optionAtFault({ code, option }: Failure): OptionName | undefined {
  return code === 'script' ? 'script' : option;
}

/** Where the option at fault was saved, if it was. */
export function savedAt(failure: Failure, origins: Origins): SavedAt | undefined {
  const option = optionAtFault(failure);
  const origin = option && origins[option];
  return origin === 'panel' ? undefined : origin;
}

/** The changes that take a saved option out of a job. With a saved job's keys go the boundaries between them. */
export function unsetting(option: OptionName, origins: Origins): JobOptions {
  const names = option === 'keys' && origins.boundaries ? ([option, 'boundaries'] as const) : [option];
  return Object.fromEntries(
    names.flatMap((name) => [name, ...(DEPENDENTS[name] ?? [])]).map((name) => [name, undefined]),
  );
}

/** Names the option at fault as the user knows it: by its field in the panel, or by its setting and where that is. */
export function failureMessage(error: unknown, origins: Origins = {}): string {
  const failure = toFailure(error);
  const place = failure.place && { ...failure.place, input: vscode.workspace.asRelativePath(failure.place.input) };
  const [option, where] = [optionAtFault(failure), savedAt(failure, origins)];
  if (option && where) {
    const cause = describeFailure({ ...failure, place, option: undefined }, settingName);
    return `${cause} ${where.files === undefined ? settingName(option) : `"${option}"`} comes from ${describePlace(where)}.`;
  }
  const inWords = (name: string): string => `the ${name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}`;
  return describeFailure({ ...failure, place }, option && origins[option] === 'panel' ? inWords : settingName);
}

export function offersFor(failure: Failure, origins: Origins = {}): Offer[] {
  const { code, choices = [] } = failure;
  const option = optionAtFault(failure);
  const offers: Offer[] = option
    ? choices.map(({ value, label }) => ({
        title: label ? `${label} (${value})` : value,
        options: { [option]: typed(option, value) },
      }))
    : [];
  if (option && savedAt(failure, origins))
    offers.push({ title: 'Sort Without It', options: unsetting(option, origins) });
  else if (code === 'bad-boundaries') {
    offers.push({ title: 'Use Balanced Boundaries', options: { partitioner: 'balanced', boundaries: undefined } });
  }
  return offers;
}

/** A choice is spelled as on the command line. */
function typed(option: OptionName, value: string): unknown {
  const { type } = OPTIONS[option].schema.def;
  return type === 'boolean' ? value === 'true' : type === 'array' ? [value] : type === 'number' ? Number(value) : value;
}

/**
 * Shows one message for an error. If there are ways to settle it, it waits for the user's pick and resolves to the
 * options to lay over the job's own. Otherwise it resolves at once.
 */
export async function showFailure(error: unknown, origins: Origins = {}): Promise<JobOptions | undefined> {
  const failure = toFailure(error);
  if (failure.code === 'cancelled') {
    vscode.window.setStatusBarMessage('Total Sort: cancelled', 5000);
    return undefined;
  }
  const offers = offersFor(failure, origins);
  const where = savedAt(failure, origins);
  const option = where ? optionAtFault(failure) : failure.option;
  const items = option ? [...offers, OPEN_SETTING] : offers;
  const picked = vscode.window.showErrorMessage(withoutLinks(failureMessage(error, origins)), ...items).then((item) => {
    if (item === OPEN_SETTING && option) void openSetting(option, where);
    return item?.options;
  });
  return offers.length > 0 ? picked : undefined;
}
