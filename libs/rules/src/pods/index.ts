// What a workload's pods need, and how to find them.
export { type ConfigurationReference, podSpecsOf, requiredConfiguration, startsPodsLater } from './configuration.ts';
export { CONFIGURATION_PATHS, dependenciesNamedIn, podDependencies } from './dependencies.ts';
export { podRequirements } from './requirements.ts';
export { JOB_NAME, ownsPodWith, podSelectorOf } from './selector.ts';
