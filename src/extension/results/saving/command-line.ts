import type { JobOptions } from '../../../engine';

export type Shell = 'posix' | 'fish' | 'powershell' | 'cmd';

const QUOTE: Record<Shell, (word: string) => string> = {
  posix: (word) => `'${word.replaceAll("'", "'\\''")}'`,
  fish: (word) => `'${word.replace(/['\\]/g, '\\$&')}'`,
  // PowerShell takes typographic quotes for plain ones.
  powershell: (word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`,
  // Backslashes count double before a quote. `%` is expanded even inside quotes, so it stands between two pairs.
  cmd: (word) =>
    word
      .split('%')
      .map((piece) => `"${piece.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`)
      .join('^%'),
};

/** By the path of the shell's program. */
export function shellOf(program: string): Shell {
  if (/(?:pwsh|powershell)[^\\/]*$/i.test(program)) return 'powershell';
  if (/(?:^|[\\/])cmd(?:\.exe)?$/i.test(program)) return 'cmd';
  return /fish$/.test(program) ? 'fish' : 'posix';
}

/** The command that sorts `paths` into the folder `parts`. */
export function commandLine(paths: readonly string[], parts: string, options: JobOptions, shell: Shell): string {
  const flags = Object.entries({ ...options, parts }).flatMap(([name, value]) => flagsFor(name, value));
  // To PowerShell, a comma makes a list and `1k` or `0x10` a number.
  const isPlain = shell === 'powershell' ? /^(?:(?:--)?[a-z][\w-]*|[1-9]\d*)$/i : /^[\w./:,+-]+$/;
  return ['total-sort', ...paths, ...flags].map((word) => (isPlain.test(word) ? word : QUOTE[shell](word))).join(' ');
}

function flagsFor(name: string, value: JobOptions[keyof JobOptions]): string[] {
  const flag = name === 'keys' ? '--key' : `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  if (value === undefined) return [];
  if (typeof value === 'boolean') return value ? [flag] : name === 'header' ? ['--no-header'] : [];
  const texts = !Array.isArray(value) ? [value] : name === 'keys' ? value : [spellBoundaries(value, ',')];
  return texts.map(String).flatMap((text) => (text.startsWith('-') ? [`${flag}=${text}`] : [flag, text]));
}

/** A plain list where the keys allow it, else JSON. */
export function spellBoundaries(boundaries: readonly unknown[], between = ', '): string {
  const isPlain = (key: unknown): boolean =>
    typeof key === 'number' || (typeof key === 'string' && key === key.trim() && /^[^,[]+$/.test(key));
  return boundaries.every(isPlain) ? boundaries.join(between) : JSON.stringify(boundaries);
}
