import type { Bytes } from '../../base/bytes';
import { SortError } from '../../base/errors';
import { UTF8 } from './encoding';
import type { Listed } from './list';
import { FileSource } from './source';
import { isNamedGzip, type OpenSettings, openText, plainTextStart, type TextInput } from './text-input';

/** Opens a job's inputs in turn. A guess may look ahead into several, but only the last of them is ever still open. */
export class InputQueue {
  /** The inputs that are opened and not yet read, without the empty ones. */
  readonly ahead: { index: number; input: TextInput }[] = [];
  /** The first that is not empty, else the first. The output takes its encoding and its byte order mark. */
  first?: TextInput;
  private opened = 0;

  constructor(
    readonly listed: readonly Listed[],
    private readonly settings: OpenSettings,
  ) {}

  get allOpened(): boolean {
    return this.opened === this.listed.length;
  }

  /** Opens an input without queueing it. The caller closes it. */
  open(listed: Listed): Promise<TextInput> {
    return openText(listed, this.settings);
  }

  /** Adds the next input that is not empty to `ahead`. False if there is none. */
  async openNext(): Promise<boolean> {
    while (!this.allOpened) {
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

  /**
   * Reads the next input whole, just past the end of `into`, if none is open and it is a file of plain text and under `room`
   * bytes. It stays the next until `passSmallFile`. Among thousands of small files, `openNext` would cost more than the sort.
   */
  readSmallFile(into: Bytes, room: number): { index: number; from: number; to: number } | undefined {
    const { first, opened: index } = this;
    if (this.allOpened || this.ahead.length > 0 || !first || first.empty || first.encoding !== undefined)
      return undefined;
    const listed = this.listed[index];
    if (listed.kind !== 'file' || listed.bytes >= room || isNamedGzip(listed)) return undefined;
    into.reserve(listed.bytes + 1);
    const source = new FileSource(listed, this.settings.platform.files);
    try {
      const to = into.length + source.read(into.buffer, into.length, listed.bytes + 1);
      if (to - into.length !== listed.bytes) return undefined;
      const start = plainTextStart(listed, into.buffer.subarray(into.length, to), this.settings);
      return start === undefined ? undefined : { index, from: into.length + start, to };
    } finally {
      source.close();
    }
  }

  passSmallFile(): void {
    this.opened++;
  }

  close(): void {
    for (const { input } of this.ahead.splice(0)) input.text.close();
    this.opened = this.listed.length;
  }
}

function conflict(...inputs: TextInput[]): SortError {
  const [one, other] = inputs.map(({ listed, encoding = UTF8 }) => `${listed.name} is in ${encoding}`);
  return new SortError('bad-input', `${one}, but ${other}. Save them in one encoding.`, { option: 'encoding' });
}
