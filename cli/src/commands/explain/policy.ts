// `flotilla explain` of a propagation policy or an override policy.
import type { Replies } from '@flotilla/api';
import { counted } from '@flotilla/base';
import { keyOf } from '@flotilla/kube';
import { isOverride } from '../../client/policies.ts';
import { withNamespace } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { findingsSection, folded, stateCell } from './sections.ts';

export function policySections(explanation: Replies['explain-policy']) {
  const { policy, templates, clusters, held } = explanation;
  const rows = templates.map(({ workload, holds, state, message }) => [
    withNamespace(workload),
    holds ? 'yes' : 'no',
    stateCell(state),
    message,
  ]);
  const [isHeld, holds, isEligible] = isOverride(policy)
    ? ['CHANGED', 'changes', 'TARGETED']
    : ['HELD', 'holds', 'ELIGIBLE'];
  const unlisted = held - templates.filter(({ holds }) => holds).length;
  return [
    findingsSection(`${policy.kind} ${keyOf(policy)}`, explanation),
    rows.length > 0 && formatTable(['TEMPLATE', isHeld, 'STATE', 'WHY'], rows),
    unlisted > 0 && `It ${holds} ${counted(unlisted, 'more template')}.`,
    clusters.length > 0 &&
      formatTable(
        ['CLUSTER', isEligible, 'WHY'],
        folded(clusters, () => false).map((one) => [one.name, one.eligible ? 'yes' : 'no', one.verdict]),
      ),
  ];
}
