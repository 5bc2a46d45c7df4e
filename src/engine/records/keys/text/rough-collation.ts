import { isDigit, ZERO } from '../../../base/ascii';
import type { Bytes } from '../../../base/bytes';
import { mix } from '../../sort/compare';

/** What follows a text's first units is left to the collator. */
const MAX_UNITS = 128;
const UNMET = 0;
const IGNORED = -1;

/**
 * Weighs each UTF-16 unit by itself, without its case or accent. That misses what a language says of pairs such as `ch`, so
 * it only comes near the collator's order.
 */
export class RoughCollation {
  private readonly compare: Intl.Collator['compare'];
  private readonly weights = new Int32Array(2 ** 16);
  private readonly units: string[] = [];
  private weighed = 0;
  private textsSinceWeighing = 0;

  /** `flip` is -1 to reverse the order and else 0. With `numeric`, runs of digits go by their value. */
  constructor(
    locale: string,
    private readonly flip: number,
    private readonly numeric: boolean,
  ) {
    this.compare = new Intl.Collator(locale, { sensitivity: 'base' }).compare;
    if (numeric) this.meet(ZERO + 1);
  }

  /** Appends a text's weights, and then a hash, which brings its repeats together among the texts that weigh the same. */
  write(text: string, key: Bytes): void {
    const { weights, flip } = this;
    const length = Math.min(text.length, MAX_UNITS);
    key.reserve(6 * length);
    const { view } = key;
    let at = key.length;
    let hash = 0;
    for (let i = 0, runEnd = 0; i < length; i++) {
      const unit = text.charCodeAt(i);
      if (this.numeric && i >= runEnd && unit > ZERO && isDigit(unit)) {
        // A longer number is a larger one, so its count of digits goes first, in the place of a digit.
        for (runEnd = i + 1; runEnd < length && isDigit(text.charCodeAt(runEnd));) runEnd++;
        view.setUint16(at, weights[ZERO + 1] ^ flip);
        view.setUint16(at + 2, (runEnd - i) ^ flip);
        at += 4;
      }
      if (this.numeric && i >= runEnd && unit === ZERO) continue;
      if (weights[unit] === UNMET) this.meet(unit);
      view.setUint16(at, weights[unit] ^ flip);
      if (weights[unit] !== IGNORED) at += 2;
      hash = mix(hash, unit);
    }
    view.setUint16(at, flip);
    view.setUint16(at + 2, hash >>> 16);
    key.length = at + 4;
    this.textsSinceWeighing++;
  }

  /**
   * Weighs the units that `write` has met, which it ignores until then, once there have been enough texts to repay that.
   * Returns whether it did: keys from before do not compare with those after.
   */
  reweigh(): boolean {
    const { units, weights, compare } = this;
    if (units.length === this.weighed || this.textsSinceWeighing < units.length) return false;
    this.weighed = units.length;
    this.textsSinceWeighing = 0;
    let weight = 0;
    units.sort(compare).forEach((unit, i) => {
      if (i === 0 || compare(units[i - 1], unit) !== 0) weight++;
      weights[unit.charCodeAt(0)] = weight;
    });
    return true;
  }

  private meet(unit: number): void {
    const text = String.fromCharCode(unit);
    this.weights[unit] = IGNORED;
    if (this.compare(text, '') !== 0) this.units.push(text);
  }
}
