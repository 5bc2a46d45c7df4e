export { MIN_RECUT_BYTES, recutEarlierJob } from './results/recut';
