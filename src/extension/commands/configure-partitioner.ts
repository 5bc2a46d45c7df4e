import * as vscode from 'vscode';
import {
  type JobOptions,
  OPTIONS,
  parseBoundaryList,
  type PartitionerName,
  resolvePartitioning,
  SortError,
} from '../../engine';
import { importBoundaries, MAX_BOUNDARY_FILE_BYTES } from '../../engine/boundaries';
import { isWeb } from '../environment';
import { showFailure } from '../failure';
import { baseName } from '../inputs';
import type { Invocation } from '../invocation';
import { withoutLinks } from '../plain-text';
import { platform } from '../platform';
import type { Results } from '../results/results';
import { spellBoundaries } from '../results/saving/command-line';
import { askTarget, saveChoice, thisFile } from '../save-choice';
import { chooseScript } from '../script';
import { folderOf, jobOptions } from '../settings';
import { requireTrust } from '../trust';
import { asSetting, checkBoundaries } from './boundary-input';
import { type ChosenFile, chosenFile } from './chosen-file';
import { placeForScript, TEMPLATE_PARTITIONS, writeTemplate } from './new-script';

const title = 'Configure Partitioner';
/** Between two questions the focus returns to the panel, which takes it a moment later and would close the second. */
const DIALOG = { title, ignoreFocusOut: true };

/** `isNew`: the script has yet to be written from the template. */
type Answer = JobOptions & { isNew?: boolean };
type Step = (saved: JobOptions, file?: ChosenFile) => Promise<Answer | undefined>;

const KINDS: Record<PartitionerName, { detail: string; steps: Step[] }> = {
  balanced: { detail: 'Equal parts. The boundaries are found in the data.', steps: [askCount] },
  range: { detail: 'Parts that start at the boundaries you give.', steps: [askBoundaries] },
  hash: { detail: "Hadoop's default. Each part is sorted, but the parts overlap.", steps: [askCount, askHashField] },
  script: { detail: 'Your own getPartition, in JavaScript.', steps: [askScript] },
};

const IMPORT = {
  label: 'range',
  description: 'from a file',
  detail: "Exported boundaries, a _report.json, or Hadoop's _partition.lst.",
  steps: [askBoundaryFile] as Step[],
} as const;

/** Asks for a kind, what that needs and which files it is for, and saves it in place of their partitioner so far. */
export async function configurePartitioner(
  results: Results,
  context: vscode.ExtensionContext,
  invocation: Invocation,
  sample?: unknown,
): Promise<JobOptions | undefined> {
  const file = await chosenFile(results, context, invocation, sample);
  const saved = savedFor(file);
  const kinds = Object.entries(KINDS)
    .filter(([label]) => !isWeb || label !== 'script')
    .map(([label, kind]) => ({ label: label as PartitionerName, ...kind }));
  const kind = await vscode.window.showQuickPick([...kinds, IMPORT], {
    ...DIALOG,
    placeHolder: 'How are records dealt to parts?',
  });
  if (!kind) return undefined;

  if (kind.label === 'script') requireTrust();
  const answers: Answer = { partitioner: kind.label };
  for (const step of kind.steps) {
    const answer = await step(saved, file);
    if (!answer) return undefined;
    Object.assign(answers, answer);
  }

  const target = file && typeof sample === 'string' ? thisFile(file.uri) : await askTarget(title, file?.uri);
  if (!target) return undefined;
  const { isNew, ...options } = answers;
  await saveChoice(target, { ...file?.reading, spreadHotKeys: saved.spreadHotKeys, ...options });
  if (isNew && options.script) await writeTemplate(context, options.script);
  vscode.window.setStatusBarMessage(`Total Sort: the next sort uses the ${options.partitioner} partitioner.`, 8000);
  return options;
}

/** Settings that are not valid offer no first answers, and must not keep the user from replacing them. */
function savedFor(file?: ChosenFile): JobOptions {
  try {
    return jobOptions(file?.uri);
  } catch {
    return {};
  }
}

async function askCount(saved: JobOptions): Promise<JobOptions | undefined> {
  const { schema, expects } = OPTIONS.partitions;
  const text = await vscode.window.showInputBox({
    ...DIALOG,
    prompt: 'How many parts?',
    value: String(saved.partitions ?? resolvePartitioning({}).partitions),
    validateInput: (typed) => (schema.safeParse(Number(typed)).success ? undefined : `Enter ${expects}.`),
  });
  return text === undefined ? undefined : { partitions: Number(text) };
}

async function askHashField(saved: JobOptions): Promise<JobOptions | undefined> {
  const text = await vscode.window.showInputBox({
    ...DIALOG,
    prompt: `Leave this empty to hash the key. For a secondary sort, give ${OPTIONS.hashField.expects}.`,
    value: String(saved.hashField ?? ''),
  });
  return text === undefined ? undefined : { hashField: text.trim() || undefined };
}

async function askBoundaries(saved: JobOptions, file?: ChosenFile): Promise<JobOptions | undefined> {
  const text = await vscode.window.showInputBox({
    ...DIALOG,
    prompt: 'The keys at which a new part starts: 50, 100, 150, or a JSON list such as ["a, b", "m"].',
    value: spellBoundaries(saved.boundaries ?? []),
    validateInput: async (typed) => {
      const { message, severity } = await checkBoundaries(typed, saved.spreadHotKeys === true, file);
      return { message: withoutLinks(message), severity };
    },
  });
  return text === undefined ? undefined : { boundaries: asSetting(parseBoundaryList(text)) };
}

async function askBoundaryFile(saved: JobOptions): Promise<JobOptions | undefined> {
  const [uri] = (await vscode.window.showOpenDialog({ title: 'Import Boundaries', defaultUri: folderOf()?.uri })) ?? [];
  if (!uri) return undefined;
  try {
    return { boundaries: await readBoundaries(uri) };
  } catch (error) {
    // The one remedy on offer is balanced boundaries.
    const remedy = await showFailure(error);
    const count = remedy && (await askCount(saved));
    return count && { ...remedy, ...count };
  }
}

async function readBoundaries(uri: vscode.Uri): Promise<JobOptions['boundaries']> {
  // The whole file passes through the extension host, and a slip of the mouse may have picked the data.
  if ((await vscode.workspace.fs.stat(uri)).size > MAX_BOUNDARY_FILE_BYTES) {
    throw new SortError('bad-boundaries', `${baseName(uri)} is too large to be a list of boundaries. Pick another.`);
  }
  return asSetting(importBoundaries(await vscode.workspace.fs.readFile(uri), baseName(uri), platform));
}

async function askScript(saved: JobOptions): Promise<Answer | undefined> {
  const fresh = '$(new-file) New script from the template';
  const choice = await vscode.window.showQuickPick([fresh, '$(folder-opened) Choose a file…'], DIALOG);
  const isNew = choice === fresh;
  const script = choice && (await (isNew ? placeForScript() : chooseScript()));
  if (!script) return undefined;
  const count = isNew ? { partitions: TEMPLATE_PARTITIONS } : await askCount(saved);
  return count && { ...count, script, isNew };
}
