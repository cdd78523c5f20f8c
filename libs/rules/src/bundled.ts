import { own } from '@flotilla/base/json';
import type { ObjectType } from '@flotilla/kube';
import { KUBERNETES_RULES } from './kubernetes/index.ts';
import type { Rules, RuleSet } from './rule-set.ts';
import { ARGO_RULES } from './third-party/argo.ts';
import { FLINK_RULES } from './third-party/flink.ts';
import { FLUX_RULES } from './third-party/flux.ts';
import { KRUISE_RULES } from './third-party/kruise.ts';
import { KUBEFLOW_RULES } from './third-party/kubeflow.ts';
import { KYVERNO_RULES } from './third-party/kyverno.ts';
import { NOTEBOOK_RULES } from './third-party/notebook.ts';
import { RAY_RULES } from './third-party/ray.ts';
import { SPARK_RULES } from './third-party/spark.ts';
import { SAME_RULES } from './third-party/versions.ts';
import { VOLCANO_RULES } from './third-party/volcano.ts';

export const BUNDLED_RULES: RuleSet = {
  ...KUBERNETES_RULES,
  ...ARGO_RULES,
  ...FLINK_RULES,
  ...FLUX_RULES,
  ...KRUISE_RULES,
  ...KUBEFLOW_RULES,
  ...KYVERNO_RULES,
  ...NOTEBOOK_RULES,
  ...RAY_RULES,
  ...SPARK_RULES,
  ...VOLCANO_RULES,
};

/** Where `BUNDLED_RULES` has the rules of this type, if it has any. */
export const bundledKeyOf = ({ apiVersion, kind }: ObjectType): string =>
  SAME_RULES.get(`${apiVersion}/${kind}`) ?? `${apiVersion}/${kind}`;

export const bundledRulesFor = (type: ObjectType): Rules | undefined => own(BUNDLED_RULES, bundledKeyOf(type));
