// The suite takes this into a browser too, so it imports nothing from Node.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** While working on a test, a shorter wait shows its failures sooner. */
export const TIMEOUT_MS = Number(globalThis.process?.env.EDITOR_TIMEOUT_MS ?? 60_000);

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
