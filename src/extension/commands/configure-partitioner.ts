import * as vscode from 'vscode';
import {
  type JobOptions,
  OPTIONS,
  parseBoundaryList,
  PARTITION_OPTIONS,
  type PartitionerName,
  resolvePartitioning,
  SortError,
} from '../../engine';
import { importBoundaries, MAX_BOUNDARY_FILE_BYTES } from '../../engine/boundaries';
import { baseName } from '../inputs';
import { withoutLinks } from '../plain-text';
import { platform } from '../platform';
import { chooseScript, scriptSetting } from '../script';
import { folderOf, saveOptions } from '../settings';
import { requireTrust } from '../trust';
import { asSetting, checkBoundaries, spellBoundaries } from './boundary-input';
import { writeTemplate } from './new-script';

const title = 'Configure Partitioner';

type Step = (saved: vscode.WorkspaceConfiguration, context: vscode.ExtensionContext) => Promise<JobOptions | undefined>;

const KINDS: Record<PartitionerName, { detail: string; steps: Step[] }> = {
  balanced: { detail: 'Equal parts. The boundaries are found in the data.', steps: [askCount] },
  range: { detail: 'Parts that start at the boundaries you give.', steps: [askBoundaries] },
  hash: { detail: "Hadoop's default. Each part is sorted, but the parts overlap.", steps: [askCount, askHashField] },
  script: { detail: 'Your own getPartition, in JavaScript.', steps: [askCount, (_, context) => askScript(context)] },
};

const IMPORT = {
  label: 'range',
  description: 'from a file',
  detail: "Exported boundaries, a _report.json, or Hadoop's _partition.lst.",
  steps: [askBoundaryFile] as Step[],
} as const;

/** Asks for a kind and what that needs, and saves it in place of the partitioner settings so far. */
export async function configurePartitioner(context: vscode.ExtensionContext): Promise<JobOptions | undefined> {
  const saved = vscode.workspace.getConfiguration('totalSort');
  const kinds = Object.entries(KINDS).map(([label, kind]) => ({ label: label as PartitionerName, ...kind }));
  const kind = await vscode.window.showQuickPick([...kinds, IMPORT], {
    title,
    placeHolder: 'How are records dealt to parts?',
  });
  if (!kind) return undefined;

  if (kind.label === 'script') requireTrust();
  const options: JobOptions = { partitioner: kind.label };
  for (const step of kind.steps) {
    const answer = await step(saved, context);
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
  return text === undefined ? undefined : { boundaries: asSetting(parseBoundaryList(text)) };
}

async function askBoundaryFile(): Promise<JobOptions | undefined> {
  const [uri] = (await vscode.window.showOpenDialog({ title: 'Import Boundaries', defaultUri: folderOf()?.uri })) ?? [];
  if (!uri) return undefined;
  // The whole file passes through the extension host, and a slip of the mouse may have picked the data.
  if ((await vscode.workspace.fs.stat(uri)).size > MAX_BOUNDARY_FILE_BYTES) {
    throw new SortError('bad-boundaries', `${baseName(uri)} is too large to be a list of boundaries. Pick another.`);
  }
  return { boundaries: asSetting(importBoundaries(await vscode.workspace.fs.readFile(uri), baseName(uri), platform)) };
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
