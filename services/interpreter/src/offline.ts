import { type Customization, customizes } from '@flotilla/kinds/customization';
import type { ObjectType } from '@flotilla/kube';
import { bundledRulesFor, combined, completed, type SlowRules } from '@flotilla/rules';
import { scriptedRules, type ScriptHost } from './sources/scripts.ts';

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
