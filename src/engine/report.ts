// The entry for checking a report, or a part of one, that comes from outside.
export { reportSchema } from './base/report';
export { readReport } from './input/read-report';
