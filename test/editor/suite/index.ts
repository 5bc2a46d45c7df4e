import './sorting';
import './in-place';
import './job-process';
import './saving';

export { run } from './harness';
