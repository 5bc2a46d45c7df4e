import './sorting';
import './in-place';
import './job-process';

export { run } from './harness';
