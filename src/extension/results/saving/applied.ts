import { type JobOptions, OPTION_NAMES, type OptionName } from '../../../engine';
import type { SavedView } from '../../../protocol';
import { unsetting } from '../../failure';
import { type SavedAt, settingName } from '../../settings';
import type { JobRequest } from '../history/history';

/** The plain settings that belong to one kind of data, and so may not fit the next. */
const PARTICULAR: readonly OptionName[] = ['keys', 'boundaries', 'hashField', 'script'];

/** A saved job or a plain setting that shaped a job. */
export interface Applied {
  option: OptionName;
  where: SavedAt;
  /** The changes that take it out of the job. */
  undo: JobOptions;
  view: SavedView;
}

export function appliedTo({ origins = {} }: JobRequest, used: JobOptions): Applied[] {
  const saved = OPTION_NAMES.flatMap((option) => {
    const where = origins[option];
    return where && where !== 'panel' ? [{ option, where }] : [];
  });
  const inJob = saved.filter(({ where }) => where.files !== undefined);
  const job = inJob.slice(0, 1).map(({ option, where }) => ({
    ...{ option, where, undo: Object.fromEntries(inJob.map((each) => [each.option, undefined])) },
    view: { name: where.files ?? '', scope: where.scope, isJob: true },
  }));
  const plain = saved
    .filter(({ option, where }) => where.files === undefined && PARTICULAR.includes(option) && option in used)
    .map(({ option, where }) => ({
      ...{ option, where, undo: unsetting(option, origins) },
      view: { name: settingName(option), scope: where.scope, isJob: false },
    }));
  return [...job, ...plain];
}
