// What a kind is, and what happens to its objects when they are written.
export { admit } from './admit.ts';
export { ageOf, column, type Column, conditionColumn, wide } from './columns.ts';
export { checkNotProtected, checkPreconditions, isProtected } from './guards.ts';
export {
  alreadyExists,
  collectionOf,
  errorSubjectOf,
  invalid,
  isTemplateKind,
  type Kind,
  modified,
  notFound,
  typeOf,
} from './kind.ts';
export { afterCreate, afterDelete, afterUpdate, isFinished, nextGeneration } from './lifecycle.ts';
export { scaleSelectorOf } from './scale.ts';
export { aliasesOf, parseWrittenKind } from './written-kind.ts';
export { withoutShownFields, withShownFields } from './shown.ts';
