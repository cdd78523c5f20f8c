import { type Customization, customizes, type ObjectType } from '@flotilla/model';
import { combined, completed } from './precedence.ts';
import { bundledRulesFor } from './rules/bundled.ts';
import type { SlowRules } from './rules/rule-set.ts';
import { type ScriptHost, scriptedRules } from './sources/scripts.ts';

/** The rules for a kind with no control plane. Of a kind that is not bundled, only the scripted operations are there. */
export function offlineRulesFor(
  type: ObjectType,
  customizations: readonly Customization[],
  host: ScriptHost,
): SlowRules {
  const bundled = bundledRulesFor(type);
  const rules = combined(
    scriptedRules(
      customizations.filter((one) => customizes(one, type)),
      host,
    ),
    bundled,
  );
  return bundled ? completed(rules) : rules;
}
