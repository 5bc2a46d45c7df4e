import type { Compression } from '../../platform/platform';

/** How each kind starts, in hex, and how its files are named. A zstd file may start with a frame that is to be skipped. */
const KINDS: [kind: Compression, start: RegExp, ending: RegExp][] = [
  ['gzip', /^1f8b/, /\.gz$/i],
  ['zstd', /^(?:28b52ffd|5.2a4d18)/, /\.zst$/i],
  ['bzip2', /^425a683.(?:314159265359|177245385090)/, /\.bz2$/i],
  ['xz', /^fd377a585a00/, /\.xz$/i],
];

export function hexOfStart(head: Uint8Array): string {
  return head.subarray(0, 16).reduce((hex, byte) => hex + (byte < 16 ? '0' : '') + byte.toString(16), '');
}

export function compressionShown(head: Uint8Array): Compression | undefined {
  const hex = hexOfStart(head);
  return KINDS.find(([, start]) => start.test(hex))?.[0];
}

export function compressionNamed(name: string): Compression | undefined {
  return KINDS.find(([, , ending]) => ending.test(name))?.[0];
}

/** `a.csv` for `a.csv.gz`. */
export function withoutCompression(name: string): string {
  return compressionNamed(name) ? name.slice(0, name.lastIndexOf('.')) : name;
}
