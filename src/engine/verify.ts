export { type Verification, verifyOutput } from './results/verify/verify';
export { firstDisorder } from './input/read-inputs';
