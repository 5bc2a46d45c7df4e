import { SortError, toFailure } from '../../../engine';
import type { Activity } from '../../../protocol';
import { failureMessage, showFailure } from '../../failure';
import type { Origins } from '../../settings';
import type { Panel } from './panel';

type Progress = Partial<Omit<Extract<Activity, { state: 'running' }>, 'state' | 'title'>>;

/** What the user can do about a failure. */
export interface Remedies {
  choices: { label: string; retry: () => Promise<unknown> }[];
  reveal?: () => Promise<void>;
  /** Where the job's options came from, for the message. */
  origins?: Origins;
}

const PAINT_MS = 120;

/** One piece of work as the panel shows it: its progress, then nothing or its failure. */
export class Attempt {
  readonly controller = new AbortController();
  remedies?: Remedies;
  private progress: Required<Pick<Progress, 'phase'>> & Progress = { phase: 'read' };
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly foreground: Foreground,
    private readonly title: string,
    /** The job on show has nothing to do with this work, and goes once there is anything else to show. */
    private readonly clearsJob: boolean,
  ) {}

  /** False once later work has taken the panel. This one still runs to its end. */
  get isCurrent(): boolean {
    return this.foreground.current === this;
  }

  /** Work that ends before the first paint leaves the job on show undisturbed. */
  report(progress: Progress): void {
    Object.assign(this.progress, progress);
    this.timer ??= setTimeout(() => this.paint(), PAINT_MS);
  }

  paint(): void {
    this.show({ state: 'running', title: this.title, ...this.progress });
  }

  succeed(): void {
    if (this.isCurrent) this.foreground.hasResult = true;
    this.show(undefined);
  }

  /** With `notify`, a failure that the panel cannot show gets a notification. */
  fail(error: unknown, remedies: Remedies, { notify }: { notify: boolean }): void {
    this.remedies = remedies;
    const message = failureMessage(error, remedies.origins);
    this.show({
      state: 'failed',
      title: this.title,
      cancelled: toFailure(error).code === 'cancelled',
      message,
      hasPlace: remedies.reveal !== undefined,
      choices: remedies.choices.map(({ label }) => label),
    });
    if (!notify || (this.isCurrent && this.foreground.panel.isVisible)) return;
    // The choices stay in the panel; a notification's would lead nowhere.
    void showFailure(new SortError(toFailure(error).code === 'cancelled' ? 'cancelled' : 'bad-input', message));
  }

  private show(activity: Activity | undefined): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.isCurrent) return;
    const { panel } = this.foreground;
    if (activity && this.clearsJob && panel.job) panel.showJob(undefined);
    panel.showActivity(activity);
  }
}

/** Several jobs may run at once. The panel follows the one that began last. */
export class Foreground {
  current?: Attempt;
  /** False while the latest work runs, and after it has failed. The job on show is then an earlier one. */
  hasResult = false;

  constructor(readonly panel: Panel) {}

  /** Takes a failure off the panel. A job that is still on show is then the result again. */
  dismiss(): void {
    if (!this.current?.remedies) return;
    this.hasResult = this.panel.job !== undefined;
    this.panel.showActivity(undefined);
  }

  begin(title: string, { clearsJob = false } = {}): Attempt {
    this.hasResult = false;
    this.current = new Attempt(this, title, clearsJob);
    if (this.panel.job) this.current.report({});
    else this.current.paint();
    return this.current;
  }
}
