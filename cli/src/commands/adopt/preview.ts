// What is said of an adoption, beside its plan.
import { firstFew, groupBy } from '@flotilla/base';
import { numberAt, own } from '@flotilla/base/json';
import type { Overriders } from '@flotilla/kinds/override-policy';
import { type KubeObject, referenceTo } from '@flotilla/kube';
import { describeObject, paint } from '../../terminal/output.ts';
import type { Adoption } from './adoption.ts';
import { type LeftOut, MANAGED, OWNED } from './left-out.ts';

const MAX_ROUTINE_NAMES_SHOWN = 3;
const DEPLOYERS: Readonly<Record<string, (labels: KubeObject['metadata']['labels']) => boolean>> = {
  Helm: (labels) => own(labels, 'app.kubernetes.io/managed-by') === 'Helm',
  Flux: (labels) => Object.keys(labels ?? {}).some((key) => key.includes('.toolkit.fluxcd.io/')),
  'Argo CD': (labels) => own(labels, 'argocd.argoproj.io/instance') !== undefined,
};

const describe = (object: KubeObject) => describeObject(referenceTo(object));

export function leftOutSection(leftOut: readonly LeftOut[]): string | false {
  const lines = [...groupBy(leftOut, ({ reason }) => reason)].map(([reason, group]) => {
    const names = [...new Set(group.map(({ object }) => describeObject(object)))];
    const shown = firstFew(names, [OWNED, MANAGED].includes(reason) ? MAX_ROUTINE_NAMES_SHOWN : Infinity);
    return paint(undefined, `  ${shown}: ${reason}`);
  });
  return lines.length > 0 && [paint('bold', 'Left out'), ...lines].join('\n');
}

const fieldsIn = ({ labelsOverrider, annotationsOverrider, plaintext = [] }: Overriders) =>
  [labelsOverrider && 'labels', annotationsOverrider && 'annotations', ...plaintext.map(({ path }) => path)].filter(
    Boolean,
  );

function* notesOnOne({ template, policy, override }: Adoption): Iterable<string> {
  if (policy.spec.placement?.replicaScheduling) {
    yield `Its ${numberAt(template, 'spec', 'replicas') ?? 0} replicas are divided as they are now. Deleting the template deletes its copies; --undo does not.`;
  }
  for (const { targetCluster, overriders } of override?.spec.overrideRules ?? []) {
    yield `An override keeps what differs on ${targetCluster?.clusterNames?.join(', ') ?? ''}: ${fieldsIn(overriders).join(', ')}.`;
  }
  if (policy.spec.priority !== undefined) {
    yield `Another policy selects it too, so its own has priority ${policy.spec.priority}.`;
  }
  if (template.kind === 'RoleBinding') yield 'It also grants its role on the control plane, in this namespace.';
}

export const notesOn = (adoptions: readonly Adoption[]): string[] => [
  ...adoptions.flatMap((one) => [...notesOnOne(one)].map((note) => `${describe(one.template)}: ${note}`)),
  ...Object.entries(DEPLOYERS)
    .filter(([, hasDeployed]) => adoptions.some(({ template }) => hasDeployed(template.metadata.labels)))
    .map(
      ([tool]) =>
        `${tool} has deployed some of these. From now on, what it changes or deletes on a member is put back.`,
    ),
];

export function secretsWarning(objects: readonly KubeObject[]): string | undefined {
  const secrets = objects.filter(({ kind }) => kind === 'Secret').map(describe);
  return secrets.length > 0
    ? `warning: this holds the values of ${secrets.join(', ')}. Encrypt or remove each Secret before you commit it.`
    : undefined;
}
