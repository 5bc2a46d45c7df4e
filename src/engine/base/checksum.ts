/** The CRC-32 of two texts, one after the other: the first's times x^(8 × length), plus the second's. */
export function joinChecksums(first: number, second: number, secondLength: number): number {
  for (let power = 1 << 23, left = secondLength; left > 0; left = Math.floor(left / 2), power = times(power, power)) {
    if (left % 2 === 1) first = times(first, power);
  }
  return (first ^ second) >>> 0;
}

/** Multiplies polynomials modulo that of CRC-32. The top bit stands for x^0. */
function times(a: number, b: number): number {
  let product = 0;
  for (; a !== 0; a <<= 1, b = (b >>> 1) ^ (-(b & 1) & 0xedb88320)) product ^= b & (a >> 31);
  return product;
}
