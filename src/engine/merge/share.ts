/** Runs of like data are cut at like places, so the share that the earlier ones gave says where to search the next. */
export class Share {
  private part = 0.5;
  private whole = 1;

  of(length: number): number {
    return (length * this.part) / this.whole;
  }

  note(part: number, whole: number): void {
    this.part += part;
    this.whole += whole;
  }
}
