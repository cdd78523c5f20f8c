import { type SlowRules, UNKNOWN_KIND } from './rule-set.ts';

/** Each operation from the first source that has it. */
export function combined(...sources: readonly (SlowRules | undefined)[]): SlowRules {
  return sources.reduceRight<SlowRules>((weaker, rules) => {
    // Components take the place of replicas, which would undo a user's own rule for those.
    const { InterpretComponent, ...rest } = weaker;
    return { ...(rules?.InterpretReplica ? rest : weaker), ...rules };
  }, {});
}

export const completed = (rules: SlowRules): Required<SlowRules> => ({ ...UNKNOWN_KIND, ...rules });
