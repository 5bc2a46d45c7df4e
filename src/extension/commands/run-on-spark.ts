import fs from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { type Input, type Job, parseOptions, type Report, SortError, toFailure } from '../../engine';
import type { SparkRun } from '../../spark/submit';
import { isUri } from '../../spark/uri';
import { failureMessage, showFailure } from '../failure';
import { activeUri, inputsOf } from '../inputs';
import type { Invocation } from '../invocation';
import { runTask } from '../job/run';
import { withoutLinks } from '../plain-text';
import type { Results } from '../results/results';
import { folderOf, resolveOptions } from '../settings';
import { guardedSetting, withoutUntrusted } from '../trust';

const LAST_ANSWERS = 'spark.answers';
const TITLE = 'Run on Spark';

const word = z.string().check(z.minLength(1));
/** Where a job runs, reads and writes. A caller gives these beside the job's options. */
const placesSchema = z.object({
  master: word,
  inputs: z.array(word),
  output: word,
  overwrite: z.optional(z.boolean()),
});
const settingsSchema = z.object({ master: z.string(), home: z.string(), submitArgs: z.array(z.string()) });

type Places = z.infer<typeof placesSchema>;

/** Submits the job that the settings describe, and opens its output folder, or a copy of its report. */
export function runOnSpark(
  results: Results,
  context: vscode.ExtensionContext,
  invocation: Invocation,
): Promise<Report | undefined> {
  return results.attempt(() => submit(results, context, invocation));
}

async function submit(
  results: Results,
  { workspaceState, logUri }: vscode.ExtensionContext,
  { uris, argument = {}, interactive }: Invocation,
): Promise<Report | undefined> {
  const settings = sparkSettings();
  const { master = settings.master, inputs = uris.map(({ fsPath }) => fsPath), output, overwrite, ...given } = argument;
  const known = interactive ? { master: settings.master, inputs: uris.map(({ fsPath }) => fsPath) } : undefined;
  const places = known ? await ask(known, workspaceState) : checked({ master, inputs, output, overwrite });
  if (!places) return undefined;

  const [first] = places.inputs;
  const subject = isUri(first) ? vscode.Uri.parse(first) : vscode.Uri.file(resolved(first));
  const { options, origins } = resolveOptions(subject, given, ['tempDir']);
  const job: Job = {
    inputs: await Promise.all(places.inputs.map(savedInput)),
    output: { kind: 'parts', dir: resolved(places.output), overwrite: places.overwrite },
    options: withoutUntrusted(options),
  };
  const name = path.basename(places.output);
  for (;;) {
    // VS Code clears out old logs by itself.
    await fs.mkdir(logUri.fsPath, { recursive: true });
    const folder = await fs.mkdtemp(path.join(logUri.fsPath, 'spark-'));
    const [logFile, reportDir] = [path.join(folder, 'spark.log'), path.join(folder, 'report', name)];
    const { home: sparkHome, submitArgs } = settings;
    const spark: SparkRun = { master: places.master, sparkHome, submitArgs, logFile, reportDir };
    try {
      const report = await runTask('spark', { ...job, spark }, { title: `Sorting into ${name} on Spark` });
      const shown = vscode.Uri.file(isUri(places.output) ? reportDir : resolved(places.output));
      await (await results.session).openOutputFolder(shown);
      return report;
    } catch (error) {
      if (!interactive) throw error;
      (await results.session).noteFailure();
      const changes =
        toFailure(error).code === 'spark' ? void showSparkFailure(error, logFile) : await showFailure(error, origins);
      if (!changes) return undefined;
      job.options = parseOptions({ ...job.options, ...changes });
    }
  }
}

function sparkSettings(): z.infer<typeof settingsSchema> {
  const { data } = settingsSchema.safeParse({
    master: guardedSetting('spark.master'),
    home: guardedSetting('spark.home'),
    submitArgs: guardedSetting('spark.submitArgs'),
  });
  if (data) return data;
  throw new SortError(
    'bad-option',
    'In totalSort.spark, master and home must be texts, and submitArgs a list of texts.',
  );
}

function checked(places: unknown): Places {
  const { data } = placesSchema.safeParse(places);
  if (data?.inputs.length) return data;
  const example = '{ "master": "local[4]", "inputs": ["logs"], "output": "sorted" }';
  throw new SortError('bad-option', `Run on Spark needs a master, inputs and an output, such as ${example}.`);
}

/** Asks for what is not known. Undefined if the user backs out. */
async function ask(known: Pick<Places, 'master' | 'inputs'>, state: vscode.Memento): Promise<Places | undefined> {
  const last = state.get<Partial<Record<'master' | 'input' | 'output', string>>>(LAST_ANSWERS, {});
  const answer = async (question: keyof typeof last, prompt: string, value?: string): Promise<string | undefined> => {
    const validateInput = (text: string): string | undefined => (text.trim() ? undefined : `Enter the ${question}.`);
    const options = { title: TITLE, prompt, value: last[question] ?? value, validateInput, ignoreFocusOut: true };
    const text = (await vscode.window.showInputBox(options))?.trim();
    if (text) await state.update(LAST_ANSWERS, Object.assign(last, { [question]: text }));
    return text;
  };
  const active = activeUri();
  const master =
    known.master || (await answer('master', 'The master: local[4], spark://HOST:7077 or yarn', 'local[*]'));
  if (!master) return undefined;
  const suggested = active?.scheme === 'file' ? active.fsPath : undefined;
  const input =
    known.inputs.at(0) ?? (await answer('input', 'The input: a file or folder, as a path or URI', suggested));
  if (!input) return undefined;
  const output = await answer('output', `The new output folder, as a path or URI, for a job on ${master}`);
  return output ? { master, inputs: known.inputs.length > 0 ? known.inputs : [input], output } : undefined;
}

function resolved(name: string): string {
  if (isUri(name) || path.isAbsolute(name)) return name;
  const folder = folderOf()?.uri;
  if (folder?.scheme === 'file') return path.resolve(folder.fsPath, name);
  throw new SortError('bad-input', `The relative path ${name} needs an open folder on disk. Give a full path.`);
}

/** A local file comes with the encoding that the editor has it in. */
async function savedInput(name: string): Promise<Input> {
  if (isUri(name)) return { kind: 'file', path: name };
  const inputs = await inputsOf([vscode.Uri.file(resolved(name))]);
  if (inputs.length === 1 && inputs[0].kind === 'file') return inputs[0];
  throw new SortError('bad-input', `${name} has unsaved changes, which Spark would not see. Save them first.`);
}

async function showSparkFailure(error: unknown, logFile: string): Promise<void> {
  const [message, hasLog] = failureMessage(error).split(` Spark's log: `);
  if (!(await vscode.window.showErrorMessage(withoutLinks(message), hasLog ? 'Show Log' : 'Open Settings'))) return;
  if (hasLog) await vscode.window.showTextDocument(vscode.Uri.file(logFile));
  else await vscode.commands.executeCommand('workbench.action.openSettings', 'totalSort.spark');
}
