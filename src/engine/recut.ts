export { recutEarlierJob } from './results/recut';
