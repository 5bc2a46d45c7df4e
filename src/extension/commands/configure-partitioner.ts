import * as vscode from 'vscode';
import { type JobOptions, OPTIONS, PARTITION_OPTIONS, type PartitionerName } from '../../engine/options';
import { resolvePartitioning } from '../../engine/partition/partitioning';
import { withoutLinks } from '../plain-text';
import { chooseScript, scriptSetting } from '../script';
import { folderOf, saveOptions } from '../settings';
import { requireTrust } from '../trust';
import { checkBoundaries, readBoundaries, spellBoundaries } from './boundary-input';
import { writeTemplate } from './new-script';

const title = 'Configure Partitioner';

const KINDS: Record<PartitionerName, string> = {
  balanced: 'Equal parts. The boundaries are found in the data.',
  range: 'Parts that start at the boundaries you give.',
  hash: "Hadoop's default. Each part is sorted, but the parts overlap.",
  script: 'Your own getPartition, in JavaScript.',
};

/** Asks for a kind and what that needs, and saves it in place of the partitioner settings so far. */
export async function configurePartitioner(context: vscode.ExtensionContext): Promise<JobOptions | undefined> {
  const saved = vscode.workspace.getConfiguration('totalSort');
  const kinds = Object.entries(KINDS).map(([label, detail]) => ({ label: label as PartitionerName, detail }));
  const kind = await vscode.window.showQuickPick(kinds, { title, placeHolder: 'How are records dealt to parts?' });
  if (!kind) return undefined;

  const steps: Record<PartitionerName, (() => Promise<JobOptions | undefined>)[]> = {
    balanced: [() => askCount(saved)],
    range: [() => askBoundaries(saved)],
    hash: [() => askCount(saved), () => askHashField(saved)],
    script: [() => askCount(saved), () => askScript(context)],
  };
  if (kind.label === 'script') requireTrust();
  const options: JobOptions = { partitioner: kind.label };
  for (const step of steps[kind.label]) {
    const answer = await step();
    if (!answer) return undefined;
    Object.assign(options, answer);
  }

  const target = await askTarget();
  if (!target) return undefined;
  // The user's own settings serve every workspace, so there a script's path must be absolute.
  if (options.script && target === vscode.ConfigurationTarget.Workspace) {
    options.script = scriptSetting(options.script);
  }
  const replaced = PARTITION_OPTIONS.filter((name) => name !== 'spreadHotKeys');
  await saveOptions(Object.fromEntries(replaced.map((name) => [name, options[name]])), target);

  const isOverruled = replaced.some((name) => saved.inspect(name)?.workspaceValue !== undefined);
  if (target === vscode.ConfigurationTarget.Global && isOverruled) {
    void vscode.window.showWarningMessage('Saved, but this workspace has partitioner settings of its own, which win.');
  } else {
    vscode.window.setStatusBarMessage(`Total Sort: the next sort uses the ${kind.label} partitioner.`, 8000);
  }
  return options;
}

async function askCount(saved: vscode.WorkspaceConfiguration): Promise<JobOptions | undefined> {
  const { schema, expects } = OPTIONS.partitions;
  const text = await vscode.window.showInputBox({
    title,
    prompt: 'How many parts?',
    value: String(saved.get('partitions') ?? resolvePartitioning({}).partitions),
    validateInput: (typed) => (schema.safeParse(Number(typed)).success ? undefined : `Enter ${expects}.`),
  });
  return text === undefined ? undefined : { partitions: Number(text) };
}

async function askHashField(saved: vscode.WorkspaceConfiguration): Promise<JobOptions | undefined> {
  const text = await vscode.window.showInputBox({
    title,
    prompt: `Leave this empty to hash the key. For a secondary sort, give ${OPTIONS.hashField.expects}.`,
    value: String(saved.get('hashField') ?? ''),
  });
  return text === undefined ? undefined : { hashField: text.trim() || undefined };
}

async function askBoundaries(saved: vscode.WorkspaceConfiguration): Promise<JobOptions | undefined> {
  const current = saved.get<unknown>('boundaries');
  const text = await vscode.window.showInputBox({
    title,
    prompt: 'The keys at which a new part starts: 50, 100, 150, or a JSON list such as ["a, b", "m"].',
    value: Array.isArray(current) ? spellBoundaries(current) : '',
    validateInput: async (typed) => {
      const { message, severity } = await checkBoundaries(typed, saved.get('spreadHotKeys') === true);
      return { message: withoutLinks(message), severity };
    },
  });
  return text === undefined ? undefined : { boundaries: readBoundaries(text) };
}

async function askScript(context: vscode.ExtensionContext): Promise<JobOptions | undefined> {
  const fresh = '$(new-file) New script from the template';
  const choice = await vscode.window.showQuickPick([fresh, '$(folder-opened) Choose a file…'], { title });
  if (!choice) return undefined;
  const script = choice === fresh ? (await writeTemplate(context))?.fsPath : await chooseScript();
  return script === undefined ? undefined : { script };
}

async function askTarget(): Promise<vscode.ConfigurationTarget | undefined> {
  if (!folderOf()) return vscode.ConfigurationTarget.Global;
  const targets = [
    { label: 'Workspace settings', description: 'only here', target: vscode.ConfigurationTarget.Workspace },
    { label: 'User settings', description: 'everywhere', target: vscode.ConfigurationTarget.Global },
  ];
  return (await vscode.window.showQuickPick(targets, { title, placeHolder: 'Save it in' }))?.target;
}
