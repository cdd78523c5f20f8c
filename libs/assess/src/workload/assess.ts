// Puts the rules together, in the order of a workload's way: claim, placement, rendering, rollout, copies.
import { compareText } from '@flotilla/base/json';
import { type Binding, destinationsOf, hasFinishedOn, isIdleOn, isLeftBehind } from '@flotilla/kinds/binding';
import { goesEverywhere } from '@flotilla/kinds/template';
import { clusterOf, isRenderedFor, type Work } from '@flotilla/kinds/work';
import { compareStates, type State } from '../state.ts';
import { claimReason } from './claim.ts';
import { assessCopy, type Copy } from './copy.ts';
import { credentialReasons } from './credentials.ts';
import { copyReasons, unsentReasons } from './delivery.ts';
import { dispatchReasons } from './dispatch.ts';
import type { WorkloadInputs } from './inputs.ts';
import { jobEnding, jobRemarks } from './job.ts';
import { memberReplicasReasons } from './member-replicas.ts';
import { placementReasons } from './placement.ts';
import type { Reason } from './reasons.ts';
import { renderingReason } from './rendering.ts';
import { mayBeHeldBack, rolloutReasons } from './rollout.ts';
import { waitingClustersOf, waitingReasons } from './waiting.ts';

export interface WorkloadAssessment {
  readonly state: State;
  /** The most severe first, and otherwise in the order of the workload's way. The first gives the state. */
  readonly reasons: readonly [Reason, ...Reason[]];
  /** The clusters that are to have a copy, by name. */
  readonly destinations: readonly string[];
  /** By the name of their cluster. */
  readonly copies: readonly Copy[];
}

type Unsorted = Pick<WorkloadAssessment, 'destinations' | 'copies'> & { readonly reasons: readonly Reason[] };

/** Each says all that there is to say of a healthy workload. */
const PLAIN_CODES: readonly Reason['code'][] = ['ScaledToZero', 'JobComplete', 'Retained'];

const byCluster = (a: Copy, b: Copy) => compareText(a.cluster, b.cluster);

/** Its copies are wherever a revision still needs them. */
function assessRetained(binding: Binding, { template, works, fleet }: WorkloadInputs): Unsorted {
  const copies = works.map((work) => assessCopy(work, { isWanted: true, isCurrent: true }, fleet)).sort(byCluster);
  const clusters = copies.filter(({ state }) => state !== 'Leaving').map(({ cluster }) => cluster);
  const reason: Reason = {
    state: 'Healthy',
    code: 'Retained',
    clusters,
    isDeleted: !template,
    binding: binding.metadata.name,
  };
  return { destinations: clusters, copies, reasons: [reason] };
}

function assessBound(inputs: WorkloadInputs): Unsorted {
  const { template, binding, works, fleet, outdated = [] } = inputs;
  // A template that has been made again, and that a policy selects, is about to have its binding back.
  if (binding && isLeftBehind(binding) && !inputs.policy) return assessRetained(binding, inputs);
  const claim = claimReason(inputs);
  const claimReasons = claim ? [claim] : [];
  if (!binding) return { destinations: [], copies: [], reasons: claimReasons };

  const destinations = destinationsOf(binding)
    .filter((name) => !isIdleOn(binding, name))
    .sort(compareText);
  const [wanted, stale] = [new Set(destinations), new Set(outdated)];
  const unrendered = renderingReason(binding);
  // After a fault no Work is rendered again, and each still tells the truth about its copy.
  const isRendered = (work: Work) => unrendered?.code === 'RenderFailed' || isRenderedFor(work, binding);
  const copies = works
    .map((work) => {
      const cluster = clusterOf(work);
      const isCurrent = claim?.code !== 'InProgress' && isRendered(work) && !stale.has(cluster);
      return assessCopy(work, { isWanted: wanted.has(cluster), isCurrent }, fleet);
    })
    .sort(byCluster);
  const waits = waitingReasons(binding, fleet);
  if (!template) return { destinations, copies, reasons: [...claimReasons, ...waits] };

  const job = binding.status?.job;
  const ending = jobEnding(job);
  if (ending) return { destinations, copies, reasons: [...claimReasons, ending] };

  const running = copies.filter(({ cluster }) => !hasFinishedOn(job, cluster));
  const waiting = new Set(waitingClustersOf(binding));
  const due = mayBeHeldBack(binding) ? [] : destinations.filter((name) => !waiting.has(name));
  const deliveryReasons = unrendered
    ? [unrendered]
    : [...rolloutReasons(binding), ...waits, ...copyReasons(running, inputs), ...unsentReasons(due, copies, inputs)];
  return {
    destinations,
    copies,
    reasons: [
      ...claimReasons,
      ...placementReasons(binding, inputs),
      ...deliveryReasons,
      ...dispatchReasons(inputs),
      ...memberReplicasReasons(inputs),
      ...jobRemarks(job, template.metadata.name),
    ],
  };
}

/** It goes to every cluster with no policy. A binding for it only stands in the way. */
function assessNamespace(inputs: WorkloadInputs): Unsorted {
  const { binding, works, fleet, outdated = [], namespaceRenderFault: fault } = inputs;
  const destinations = [...fleet.clusters].flatMap(([name, one]) => (one.isTerminating ? [] : name)).sort(compareText);
  const [wanted, stale] = [new Set(destinations), new Set(outdated)];
  const copies = works
    .filter((work) => wanted.has(clusterOf(work)))
    .map((work) => {
      const isCurrent = fault !== undefined || !stale.has(clusterOf(work));
      return assessCopy(work, { isWanted: true, isCurrent }, fleet);
    })
    .sort(byCluster);
  const contested = binding && renderingReason(binding);
  const reasons: Reason[] = fault
    ? [{ state: 'Blocked', code: 'RenderFailed', message: fault }]
    : [...copyReasons(copies, inputs), ...unsentReasons(destinations, copies, inputs)];
  if (contested?.code === 'DeliveredByAnother') reasons.unshift({ ...contested, isNamespace: true });
  return { destinations, copies, reasons };
}

export function assessWorkload(inputs: WorkloadInputs): WorkloadAssessment {
  const { template, fleet } = inputs;
  const assess = template && goesEverywhere(template, fleet.exclusions) ? assessNamespace : assessBound;
  const { destinations, copies, reasons } = assess(inputs);
  const sorted = [...reasons, ...credentialReasons(destinations, fleet)].sort((a, b) =>
    compareStates(a.state, b.state),
  );
  const [first, ...others] = sorted;
  // The other reasons that leave a workload healthy are only remarks, and follow the plain one.
  return first && sorted.some(({ state, code }) => state !== 'Healthy' || PLAIN_CODES.includes(code))
    ? { state: first.state, reasons: [first, ...others], destinations, copies }
    : {
        state: 'Healthy',
        reasons: [{ state: 'Healthy', code: 'Healthy', clusters: destinations }, ...sorted],
        destinations,
        copies,
      };
}
