// A report's merges can run to tens of megabytes, and one message of that size would stall the extension host for most of
// a second. So they go ahead one at a time, as JSON, which it also reads twice as fast as V8's own format.
import type { MergeReport, Report } from '../../engine';

function isReport(result: unknown): result is Report {
  return typeof result === 'object' && result !== null && 'merges' in result;
}

/** Sends a report's merges, and returns what is left to send. Any other result is returned as it is. */
export function sendMergesAhead(result: unknown, send: (json: string) => void): unknown {
  if (!isReport(result)) return result;
  for (const merge of result.merges) send(JSON.stringify(merge));
  return { ...result, merges: [] };
}

export function withMerges(result: unknown, merges: MergeReport[]): unknown {
  return isReport(result) ? { ...result, merges } : result;
}
