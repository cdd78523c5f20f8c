// One pass of one autoscaler.
import {
  describeMetric,
  type FederatedHPA,
  isOfPods,
  type MetricStatus,
  type ScalingHistory,
  statusOf,
} from '@flotilla/kinds/federated-hpa';
import { type ConditionUpdate, generationOf } from '@flotilla/kube';
import type { HpaSettings } from '../../settings.ts';
import { ableToScale, clustersRead, notScheduled, scalingActive, scalingLimited } from './conditions.ts';
import { withProposal } from './history.ts';
import type { Observation } from './observation.ts';
import { limited, type Pace, paceOf, stabilized } from './pace.ts';
import { proposeByPods } from './pod-metric.ts';
import type { ProposalContext } from './proposal.ts';
import { withReporters } from './reporters.ts';
import { proposeByValue } from './value-metric.ts';

export interface Problem {
  readonly autoscaler: FederatedHPA;
  /** The template's. */
  readonly replicas: number;
  readonly history: ScalingHistory;
  /** Or the condition that says why there is none. */
  readonly observed: Observation | ConditionUpdate;
  readonly settings: HpaSettings;
  readonly now: number;
}

export interface Decision {
  readonly replicas: number;
  /** For a change. */
  readonly reason?: string;
  /** With this pass's proposal. */
  readonly history: ScalingHistory;
  /** Of two with one type, the later counts. */
  readonly conditions: readonly ConditionUpdate[];
  readonly currentMetrics?: readonly MetricStatus[];
  /** The metrics that could not be read. */
  readonly failures?: readonly { readonly reason: string; readonly message: string }[];
}

/** What a count can hold. */
const MAX_REPLICAS = 2 ** 31 - 1;
const FOUND = ableToScale(true, 'SucceededGetScale', "the target's replicas were read");

/** A pass that goes by no metric proposes its result, so that windows count only the time in which metrics were known. */
const withoutMetrics = ({ history, now }: Problem, pace: Pace, replicas: number, ...conditions: ConditionUpdate[]) => ({
  replicas,
  history: withProposal(history, replicas, now, pace.longestWindowMs),
  conditions: [FOUND, ...conditions],
});

function proposalsFor(observation: Observation, { replicas, settings, now }: Problem, { up, down }: Pace) {
  const isTolerated = (ratio: number) => 1 - down.tolerance <= ratio && ratio <= 1 + up.tolerance;
  const context: ProposalContext = { replicas, isTolerated, settings, now };
  const all = observation.readings
    .filter(({ source }) => replicas > 0 || !isOfPods(source))
    .map((reading) => ({
      source: reading.source,
      ...(isOfPods(reading.source) ? proposeByPods : proposeByValue)(reading, observation, context),
    }));
  return {
    proposals: all.filter((one) => 'replicas' in one),
    failures: all
      .filter((one) => 'fault' in one)
      .map(({ source, fault }) => ({
        reason: `FailedGet${source.type}Metric`,
        message: `${describeMetric(source)}: ${fault}`,
      })),
  };
}

function readiness(proposal: number, wanted: number, replicas: number): ConditionUpdate {
  if (wanted === proposal) return ableToScale(true, 'ReadyForNewScale', 'no stabilization window holds the count back');
  const [reason, side] = proposal < wanted ? ['ScaleDownStabilized', 'more'] : ['ScaleUpStabilized', 'fewer'];
  const message = `the metrics ask for ${proposal}, but have asked for ${side} within the stabilization window`;
  return ableToScale(true, reason, wanted === replicas ? `${message}, so it stays at ${replicas}` : message);
}

function byMetrics(observation: Observation, problem: Problem, pace: Pace): Decision {
  const { autoscaler, replicas, now } = problem;
  const { unread, ...remembered } = withReporters(problem.history, generationOf(autoscaler), observation);
  const { proposals, failures } = proposalsFor(observation, problem, pace);
  const currentMetrics = proposals.map(({ source, current }) => statusOf(source, current));
  const [greatest] = proposals.toSorted((a, b) => b.replicas - a.replicas);
  const [failure] = failures;
  const read = clustersRead(unread);
  if (!greatest || (failure && greatest.replicas < replicas)) {
    const inactive = failure ? [scalingActive(false, failure.reason, failure.message)] : [];
    return {
      ...withoutMetrics({ ...problem, ...remembered }, pace, replicas, ...inactive, read),
      currentMetrics,
      failures,
    };
  }

  const proposal = Math.min(Math.max(greatest.replicas, unread.size > 0 ? replicas : 0), MAX_REPLICAS);
  const history = withProposal(remembered.history, proposal, now, pace.longestWindowMs);
  const wanted = stabilized(pace, history, replicas, now);
  const result = limited(pace, history, { replicas, wanted, now });
  const metric = describeMetric(greatest.source);
  return {
    replicas: result.replicas,
    reason: result.replicas > replicas ? `${metric} above target` : 'All metrics below target',
    history,
    conditions: [
      readiness(proposal, wanted, replicas),
      scalingActive(true, 'ValidMetricFound', `${metric} asks for ${greatest.replicas}`),
      observation.refusal ? notScheduled(observation.refusal) : scalingLimited(result.limit, wanted, pace),
      read,
    ],
    currentMetrics,
    failures,
  };
}

export function decide(problem: Problem): Decision {
  const { autoscaler, replicas, observed, settings } = problem;
  const pace = paceOf(autoscaler, settings);
  const { min, max } = pace;
  if (replicas === 0 && min > 0) {
    const message = 'the target has 0 replicas, and is left so until someone scales it up';
    return withoutMetrics(problem, pace, 0, scalingActive(false, 'ScalingDisabled', message));
  }
  // Two autoscalers would each enforce their own bounds, for ever.
  const isAmbiguous = 'reason' in observed && observed.reason === 'AmbiguousSelector';
  if (replicas > max && !isAmbiguous) {
    return { ...withoutMetrics(problem, pace, max), reason: 'Current number of replicas above Spec.MaxReplicas' };
  }
  if (replicas < min && !isAmbiguous) {
    return { ...withoutMetrics(problem, pace, min), reason: 'Current number of replicas below Spec.MinReplicas' };
  }
  return 'reason' in observed ? withoutMetrics(problem, pace, replicas, observed) : byMetrics(observed, problem, pace);
}
