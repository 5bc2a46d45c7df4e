import * as vscode from 'vscode';

export type Choice<Value> = vscode.QuickPickItem & { value: Value };

interface Question<Value> {
  title: string;
  prompt: string;
  choices: Choice<Value>[];
  /** What a choice would lead to. It is shown after the prompt while that choice is the active one. */
  foresee?: (value: Value) => Promise<string | undefined>;
}

/** Undefined if the user leaves. */
export function pick<Value>({ title, prompt, choices, foresee }: Question<Value>): Promise<Value | undefined> {
  const picker = Object.assign(vscode.window.createQuickPick<Choice<Value>>(), { title, placeholder: prompt });
  let active: Choice<Value> | undefined;
  const show = async (choice: Choice<Value> | undefined): Promise<void> => {
    if (choice === active) return;
    active = choice;
    const outlook = choice && (await foresee?.(choice.value));
    if (active === choice) picker.placeholder = outlook ? `${prompt}. First: ${outlook}` : prompt;
  };
  return new Promise<Value | undefined>((resolve) => {
    picker.onDidChangeActive(([choice]) => void show(choice));
    picker.onDidAccept(() => picker.selectedItems.length > 0 && resolve(picker.selectedItems[0].value));
    picker.onDidHide(() => resolve(undefined));
    picker.items = choices;
    picker.show();
    void show(choices[0]);
  }).finally(() => {
    active = undefined;
    picker.dispose();
  });
}
