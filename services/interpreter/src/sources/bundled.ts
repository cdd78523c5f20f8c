import { FlotillaError, messageOf } from '@flotilla/base';
import { mapValues, own } from '@flotilla/base/json';
import type { ObjectType } from '@flotilla/kube';
import { BUNDLED_RULES, bundledKeyOf, type Rules } from '@flotilla/rules';

/** A bundled rule is pure, so what it refuses once it always will. */
function withFinalErrors(rules: Rules): Rules {
  return mapValues(rules as Record<string, (...input: unknown[]) => unknown>, (rule) => (...input: unknown[]) => {
    try {
      return rule(...input);
    } catch (cause) {
      throw new FlotillaError('Invalid', messageOf(cause), { cause, final: true });
    }
  });
}

const RULES = mapValues(BUNDLED_RULES, withFinalErrors);

export const bundledRules = (type: ObjectType): Rules | undefined => own(RULES, bundledKeyOf(type));
