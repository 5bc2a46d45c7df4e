import { SortError } from '../../base/errors';
import { UTF8 } from './encoding';
import type { InputFile, Listed } from './list';
import { type OpenSettings, openText, type TextInput } from './text-input';

export type FirstInput = Pick<TextInput, 'empty' | 'encoding' | 'bom'> & { listed: InputFile };

/** Opens a job's inputs in turn. A guess may look ahead into several, but only the last of them is ever still open. */
export class InputQueue {
  /** The inputs that are opened and not yet read, without the empty ones. */
  readonly ahead: { index: number; input: TextInput }[] = [];
  /** The first that is not empty, else the first. The output takes its encoding and its byte order mark. */
  first?: FirstInput;
  /** How many of the listed inputs have been opened, here or by other threads. */
  opened = 0;

  constructor(
    readonly listed: readonly Listed[],
    readonly settings: OpenSettings,
  ) {}

  /** Opens an input without queueing it. The caller closes it. */
  open(listed: Listed): Promise<TextInput> {
    return openText(listed, this.settings);
  }

  /** Adds the next input that is not empty to `ahead`. False if there is none. */
  async openNext(): Promise<boolean> {
    while (this.opened < this.listed.length) {
      const index = this.opened++;
      const input = await this.open(this.listed[index]);
      if (!this.first || (this.first.empty && !input.empty)) this.first = input;
      if (input.empty) continue;
      this.ahead.push({ index, input });
      if (input.encoding !== this.first.encoding) throw conflict(this.first, input);
      return true;
    }
    return false;
  }

  close(): void {
    for (const { input } of this.ahead.splice(0)) input.text.close();
    this.opened = this.listed.length;
  }
}

function conflict(...inputs: FirstInput[]): SortError {
  const [one, other] = inputs.map(({ listed, encoding = UTF8 }) => `${listed.name} is in ${encoding}`);
  return new SortError('bad-input', `${one}, but ${other}. Save them in one encoding.`, { option: 'encoding' });
}
