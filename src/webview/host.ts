import * as z from 'zod/mini';
import {
  type Answer,
  type Changes,
  type FromPanel,
  type JobAction,
  type PanelAction,
  type Question,
  type ToPanel,
  toPanel,
} from '../protocol';

export type AnswerTo<Asked extends Question> = Extract<Answer, { about: Asked['about'] }>;
export type News = Exclude<ToPanel, { ticket: number }>;

// The content security policy forbids `eval`, and would report zod's probe for it.
z.config({ jitless: true });

const vscode = acquireVsCodeApi();
const waiting = new Map<number, { resolve: (answer: Answer) => void; reject: (error: Error) => void }>();
let nextTicket = 0;
/** The log of the job on show. Two views want it, and it may be megabytes. */
const logs = new Map<string, Promise<Answer>>();

export const send = (message: FromPanel): void => vscode.postMessage(message);
export const act = (action: PanelAction): void => send({ kind: 'panel', action });
export const actOn = (job: string, action: JobAction): void => send({ kind: 'job', job, action });
export const runAgain = (job: string, changes: Changes = {}): void => send({ kind: 'run', job, changes });

export function ask<Asked extends Question>(job: string, question: Asked): Promise<AnswerTo<Asked>> {
  const isLog = question.about === 'log';
  const answer = (isLog && logs.get(job)) || askAfresh(job, question);
  if (isLog) logs.set(job, answer);
  return answer as Promise<AnswerTo<Asked>>;
}

function askAfresh(job: string, question: Question): Promise<Answer> {
  const ticket = nextTicket++;
  send({ kind: 'ask', job, ticket, question });
  return new Promise((resolve, reject) => waiting.set(ticket, { resolve, reject }));
}

/** Starts the conversation with the extension host. */
export function connect(onNews: (news: News) => void): void {
  window.addEventListener('message', (event) => {
    const { data: message } = toPanel.safeParse(event.data);
    if (!message) return;
    if (message.kind === 'answer' || message.kind === 'refusal') {
      const asker = waiting.get(message.ticket);
      waiting.delete(message.ticket);
      return message.kind === 'answer' ? asker?.resolve(message.answer) : asker?.reject(new Error(message.message));
    }
    if (message.kind === 'job') logs.clear();
    // VS Code hands this state to the host when it restores the panel.
    if (message.kind === 'job' && message.job) vscode.setState({ job: message.job.id });
    onNews(message);
  });
  act('ready');
}
