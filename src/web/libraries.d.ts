declare module 'pako/lib/inflate.js' {
  export class Inflate {
    ended: boolean;
    onData(chunk: Uint8Array): void;
    /** False if the stream is damaged. */
    push(bytes: Uint8Array, isLast: boolean): boolean;
  }
}
