export { MIN_RECUT_BYTES, recutEarlierJob } from './job/recut';
