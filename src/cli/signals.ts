import os from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs `work`, and aborts it on a signal. Once it has cleaned up, the process dies of that signal, which is how a shell
 * knows to stop a loop or a script too. A second signal does not wait. Before a call that may block for ever,
 * and with nothing left to clean up, `work` calls `release`, so that a signal ends the process at once.
 */
export async function untilSignalled(work: (signal: AbortSignal, release: () => void) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stopListening = (): void => STOP_SIGNALS.forEach((name) => process.off(name, abort));
  const abort = (name: NodeJS.Signals): void => {
    received = name;
    stopListening();
    controller.abort();
  };
  STOP_SIGNALS.forEach((name) => process.on(name, abort));
  try {
    await work(controller.signal, stopListening);
  } finally {
    stopListening();
    // On Windows any signal ends a process with 1, which is the code of a fault that verify finds.
    if (received && process.platform === 'win32') process.exit(128 + os.constants.signals[received]);
    if (received) process.kill(process.pid, received);
  }
}
