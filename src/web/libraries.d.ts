declare module 'pako/lib/inflate.js' {
  export class Inflate {
    /** Not zero if the stream is damaged. */
    err: number;
    onData(chunk: Uint8Array): void;
    push(bytes: Uint8Array, isLast: boolean): boolean;
  }
}
