import { setTimeout as sleep } from 'node:timers/promises';

/** While working on a test, a shorter wait shows its failures sooner. */
export const TIMEOUT_MS = Number(process.env.EDITOR_TIMEOUT_MS ?? 60_000);

/** Retries `attempt` until it stops throwing, and resolves to its result. */
export async function eventually(attempt, timeoutMs = TIMEOUT_MS) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
