export { type Bootstrap, bootstrapIn } from './bootstrap.ts';
export {
  isJoinToken,
  JOIN_TOKEN_PREFIX,
  joinTokenName,
  type JoinTerms,
  joinTermsOf,
  joinTokenSecret,
  newJoinToken,
  parseJoinToken,
  secretPartIn,
  withOneUseLess,
} from './secret.ts';
