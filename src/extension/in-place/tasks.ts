// The two share nearly all their code, so the job process loads them from one file.
export { rearrange } from './rearrange';
export { survey } from './survey';
