export { serveTasks } from './job/task-runner';
