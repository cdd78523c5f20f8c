// What a workload's pods need, and how to find them.
export { podDependencies } from './dependencies.ts';
export { podRequirements } from './requirements.ts';
export { JOB_NAME, ownsPodWith, podSelectorOf } from './selector.ts';
