// A task's result travels as JSON, which the host reads twice as fast as V8's own format, and in pieces, because a report
// can run to tens of megabytes and the host must keep answering.

/** Some entries of a list at the result's top level. */
export interface Piece {
  field: string;
  json: string;
}

const PIECE_CHARACTERS = 2 ** 16;

/** `rest` is the result with those lists empty. */
export function toPieces(result: object): { pieces: Piece[]; rest: string } {
  const pieces: Piece[] = [];
  const rest: Record<string, unknown> = { ...result };
  for (const [field, list] of Object.entries(rest)) {
    if (!Array.isArray(list)) continue;
    rest[field] = [];
    let json = '';
    list.forEach((entry, index) => {
      json += `,${JSON.stringify(entry)}`;
      if (json.length < PIECE_CHARACTERS && index < list.length - 1) return;
      pieces.push({ field, json: `[${json.slice(1)}]` });
      json = '';
    });
  }
  return { pieces, rest: JSON.stringify(rest) };
}

/** Parses each piece as it comes. */
export class Assembler {
  private readonly lists: Record<string, unknown[]> = {};

  add({ field, json }: Piece): void {
    (this.lists[field] ??= []).push(...(JSON.parse(json) as unknown[]));
  }

  finish(rest: string): unknown {
    return Object.assign(JSON.parse(rest) as object, this.lists);
  }
}
