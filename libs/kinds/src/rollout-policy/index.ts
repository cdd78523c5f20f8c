export { LAST_STAGE, RolloutPolicy, type Stage } from './kind.ts';
