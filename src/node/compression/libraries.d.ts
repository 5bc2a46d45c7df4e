// The parts of unbzip2-stream that work a block at a time. Its stream would unpack a megabyte of input at once, however much that holds.

declare module 'unbzip2-stream/lib/bit_iterator' {
  export type Bits = { bytesRead: number };
  export default function bitIterator(nextBuffer: () => Uint8Array): Bits;
}

declare module 'unbzip2-stream/lib/bzip2' {
  import type { Bits } from 'unbzip2-stream/lib/bit_iterator';
  const bzip2: {
    /** Returns the stream's block size, in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Unpacks a block. Returns the stream's checksum so far, or null at its end. */
    decompress(bits: Bits, write: (byte: number) => void, work: Int32Array, size: number, crc: number): number | null;
  };
  export default bzip2;
}
