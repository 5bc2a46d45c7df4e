// A worker takes longer to start than the rest of the program, so for a large file one is started before that is set up.
import fs from 'node:fs';
import { startSpareWorker } from '../node/threads';

const LARGE_BYTES = 2 ** 23;
/** A long list of inputs is not worth searching. */
const FIRST_ARGUMENTS = 16;

const args = process.argv.slice(2);
const isLargeFile = (name: string): boolean => fs.existsSync(name) && fs.statSync(name).size > LARGE_BYTES;
const wantsOneThread = /--(?:threads|parallel)[= ]1\b/.test(args.join(' '));

if (!wantsOneThread && args.slice(0, FIRST_ARGUMENTS).some(isLargeFile)) startSpareWorker();
