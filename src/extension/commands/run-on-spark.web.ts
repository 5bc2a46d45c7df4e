import { needsDesktop } from '../web-limits';

/** The palette hides the command in a browser, but a key binding can still call it. */
export const runOnSpark: (...args: unknown[]) => never = () => {
  throw needsDesktop('Run on Spark');
};
