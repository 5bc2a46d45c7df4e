/** Gathers pieces until there are `maxBytes`, and reads no further. */
export async function readStart(pieces: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const gathered: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    gathered.push(piece);
    bytes += piece.length;
    if (bytes >= maxBytes) break;
  }
  return Buffer.concat(gathered, Math.min(bytes, maxBytes));
}
