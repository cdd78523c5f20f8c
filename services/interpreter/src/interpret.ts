import { type Interpretation, type KubeObject, own } from '@flotilla/model';
import { KRUISE_RULES } from './rules/kruise.ts';
import { KUBERNETES_RULES } from './rules/kubernetes.ts';
import { UNKNOWN_KIND } from './rules/rule-set.ts';

/** Later sets take precedence, operation by operation. */
const RULE_SETS = [KUBERNETES_RULES, KRUISE_RULES];

export const interpretationOf = ({ apiVersion, kind }: KubeObject): Interpretation =>
  RULE_SETS.reduce((rules, set) => ({ ...rules, ...own(set, `${apiVersion}/${kind}`) }), UNKNOWN_KIND);
