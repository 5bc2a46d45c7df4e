export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const FOUR_ZEROS = 0x30303030;
export const COLON = 0x3a;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const PIPE = 0x7c;
/** Or it into a letter to get its lower case. */
export const LOWER = 0x20;

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 <= 9;
}

export function isLetter(byte: number): boolean {
  return ((byte | LOWER) - 0x61) >>> 0 < 26;
}

/** Where the run of digits at `from` ends. */
export function skipDigits(bytes: Uint8Array, from: number, end: number): number {
  while (from < end && isDigit(bytes[from])) from++;
  return from;
}

export function valueOfDigits(bytes: Uint8Array, start: number, end: number): number {
  let value = 0;
  for (let i = start; i < end; i++) value = 10 * value + bytes[i] - ZERO;
  return value;
}

/** Or -1. */
export function hexValue(byte: number): number {
  if (isDigit(byte)) return byte - ZERO;
  const letter = (byte | LOWER) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}
