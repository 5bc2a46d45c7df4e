/** Runs `work`, and returns false if it had to be stopped after `ms`. */
export type TimeLimit = (work: () => void, ms: number) => boolean;

let limit: TimeLimit | undefined;

/** It changes no result, so it is set for the whole thread and not handed to every locator. */
export function useTimeLimit(ofPlatform?: TimeLimit): void {
  limit = ofPlatform;
}

/** Where the platform cannot interrupt a thread, only ending that thread stops `work`. */
export const withinTime: TimeLimit = (work, ms) => (limit ? limit(work, ms) : (work(), true));
