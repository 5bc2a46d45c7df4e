declare module '*.css';

declare module '*.svg' {
  const markup: string;
  export default markup;
}

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: unknown): void };
