// What delivery must know of a kind to share a copy with its member. No script or webhook replaces these.
export { holdsData } from './data.ts';
export { discardedFieldsOf, sharedListsOf, withFixedFields } from './fields.ts';
export { hasFinished, runsToCompletion } from './runs.ts';
