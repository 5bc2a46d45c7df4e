export { type ScriptTrial, type TrialResult, tryScript } from './results/try-script';
