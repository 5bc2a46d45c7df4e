export { type Verification, verifyOutput } from './results/verify/verify';
