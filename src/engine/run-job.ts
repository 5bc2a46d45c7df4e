export { runJob } from './job/run-job';
