import { build } from '../../scripts/build.mjs';

/** Worker threads and the command line run from `dist`, so it must match the source under test. */
export const setup = () => build(['cli', 'worker']);
