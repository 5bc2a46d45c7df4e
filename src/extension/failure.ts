import * as vscode from 'vscode';
import { describeFailure, type Failure, type JobOptions, toFailure } from '../engine';
import { withoutLinks } from './plain-text';
import { openSetting, settingName } from './settings';

export interface Offer extends vscode.MessageItem {
  options?: JobOptions;
}

const OPEN_SETTING: Offer = { title: 'Open Setting' };

export function failureMessage(error: unknown): string {
  const failure = toFailure(error);
  const place = failure.place && { ...failure.place, input: vscode.workspace.asRelativePath(failure.place.input) };
  return describeFailure({ ...failure, place }, settingName);
}

export function offersFor({ code, option, choices = [] }: Failure): Offer[] {
  if (code === 'bad-boundaries') {
    const options: JobOptions = { partitioner: 'balanced', boundaries: undefined };
    return [{ title: 'Use Balanced Boundaries', options }];
  }
  if (!option) return [];
  const typed = (value: string): unknown =>
    option === 'header' ? value === 'true' : option === 'keys' ? [value] : value;
  return choices.map(({ value, label }) => ({ title: `${label} (${value})`, options: { [option]: typed(value) } }));
}

/**
 * Shows one message for an error. If there are ways to settle it, it waits for the user's pick and resolves to the
 * options to lay over the job's own. Otherwise it resolves at once.
 */
export async function showFailure(error: unknown): Promise<JobOptions | undefined> {
  const failure = toFailure(error);
  if (failure.code === 'cancelled') {
    vscode.window.setStatusBarMessage('Total Sort: cancelled', 5000);
    return undefined;
  }
  const offers = offersFor(failure);
  const items = failure.option ? [...offers, OPEN_SETTING] : offers;
  const picked = vscode.window.showErrorMessage(withoutLinks(failureMessage(error)), ...items).then((item) => {
    if (item === OPEN_SETTING && failure.option) void openSetting(failure.option);
    return item?.options;
  });
  return offers.length > 0 ? picked : undefined;
}
