import { encodeUtf8 } from '../../base/bytes';
import { SortError } from '../../base/errors';
import { isPassedOver } from '../../base/file-names';
import type { Input } from '../../base/job';
import type { Files } from '../../platform/files';

export interface InputFile {
  /** An absolute path, a text's name, or "standard input". */
  name: string;
  /** As stored. For a stream, known once it has been read. */
  bytes: number;
}

/** One input, with folders expanded. `version` is how a file looked when the job began. */
export type Listed = InputFile &
  (
    | { kind: 'file'; version: string; encoding?: string }
    | { kind: 'pipe'; encoding?: string }
    | { kind: 'stdin' }
    | { kind: 'text'; utf8: Uint8Array; firstLine: number }
  );

/** Looks at every input without reading any, so that a missing one is reported before the work starts. */
export function listInputs(inputs: readonly Input[], files: Files): Listed[] {
  return inputs.flatMap((input): Listed[] => {
    if (input.kind === 'stdin') return [{ kind: 'stdin', name: 'standard input', bytes: 0 }];
    if (input.kind === 'text') return [listText(input)];
    const { encoding } = input;
    const name = files.paths.resolve(input.path);
    const { kind, bytes, version } = files.status(name);
    if (kind === 'folder') return listFolder(name, files, encoding);
    return [kind === 'file' ? { kind, name, bytes, version, encoding } : { kind: 'pipe', name, bytes: 0, encoding }];
  });
}

/** The size of the inputs as stored. Undefined if one is a stream. */
export function bytesOf(listed: readonly Listed[]): number | undefined {
  if (listed.some(({ kind }) => kind === 'stdin' || kind === 'pipe')) return undefined;
  return listed.reduce((sum, { bytes }) => sum + bytes, 0);
}

function listText({ name, text, firstLine = 1 }: Input & { kind: 'text' }): Listed {
  if (text.isWellFormed()) {
    const utf8 = encodeUtf8(text);
    return { kind: 'text', name, bytes: utf8.length, utf8, firstLine };
  }
  const line = firstLine - 1 + text.slice(0, text.search(/\p{Surrogate}/u)).split('\n').length;
  const message = 'This line holds half of a surrogate pair, which would not survive the sort. Remove it.';
  throw new SortError('bad-input', message, { place: { input: name, line } });
}

function listFolder(folder: string, files: Files, encoding?: string): Listed[] {
  const entries = files.list(folder).filter((entry) => !isPassedOver(entry));
  return entries.sort().map((entry) => {
    const name = files.paths.join(folder, entry);
    const { kind, bytes, version } = files.status(name);
    if (kind === 'file') return { kind, name, bytes, version, encoding };
    throw new SortError('bad-input', `${folder} holds ${entry}, which is not a file. Name the files to sort.`);
  });
}
