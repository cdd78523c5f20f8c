// The bundled interpreter rules, as pure functions.
export { bundledRulesFor } from './bundled.ts';
export type { Interpretation, Interpreter } from './interpretation.ts';
export { combined, completed } from './precedence.ts';
export { type SlowRules, UNKNOWN_KIND } from './rule-set.ts';
