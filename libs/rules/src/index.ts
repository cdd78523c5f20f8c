// The bundled interpreter rules, as pure functions.
export { BUNDLED_RULES, bundledKeyOf, bundledRulesFor } from './bundled.ts';
export type { Interpretation, Interpreter, RuleChange } from './interpretation.ts';
export { interpreterOf } from './interpreter.ts';
export { combined, completed } from './precedence.ts';
export { type Rules, type SlowRules, UNKNOWN_KIND } from './rule-set.ts';
