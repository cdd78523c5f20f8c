// From what the metrics ask for to what is done now: stabilization windows, rate limits and bounds.
import {
  boundsOf,
  type FederatedHPA,
  type RatePolicy,
  type ScalingHistory,
  type ScalingRules,
  withDefaultRules,
} from '@flotilla/kinds/federated-hpa';
import { parseQuantity, UNIT } from '@flotilla/kube/resources';
import type { HpaSettings } from '../../settings.ts';
import { changeSince, proposalsSince } from './history.ts';

/** Without `behavior`, one pass may double the count, or raise it to this. */
const MIN_SCALE_UP_LIMIT = 4;

export type Limit = 'TooFewReplicas' | 'TooManyReplicas' | 'ScaleUpLimit' | 'ScaleDownLimit';

/** An autoscaler's rules, with the service's settings where it gives none. */
export function paceOf(autoscaler: FederatedHPA, settings: HpaSettings) {
  const { behavior } = autoscaler.spec;
  const { scaleUp, scaleDown } = withDefaultRules(behavior ?? {});
  const direction = ({ stabilizationWindowSeconds: seconds, tolerance, ...rules }: ScalingRules) => ({
    ...rules,
    windowMs: seconds === undefined ? settings.horizontalPodAutoscalerDownscaleStabilization : seconds * 1000,
    tolerance:
      tolerance === undefined
        ? settings.horizontalPodAutoscalerTolerance
        : Number(parseQuantity(tolerance)) / Number(UNIT),
  });
  const [up, down] = [direction(scaleUp), direction(scaleDown)];
  const periods = [...(up.policies ?? []), ...(down.policies ?? [])].map(({ periodSeconds }) => periodSeconds * 1000);
  return {
    ...boundsOf(autoscaler),
    hasBehavior: behavior !== undefined,
    up,
    down,
    longestWindowMs: Math.max(up.windowMs, down.windowMs),
    longestPeriodMs: Math.max(...periods),
  };
}

export type Pace = ReturnType<typeof paceOf>;

/** The history has the present proposal. */
export function stabilized({ hasBehavior, up, down }: Pace, history: ScalingHistory, replicas: number, now: number) {
  const highest = Math.max(...proposalsSince(history, now - down.windowMs));
  const lowest = Math.min(...proposalsSince(history, now - up.windowMs));
  return hasBehavior ? Math.min(Math.max(replicas, lowest), highest) : highest;
}

/** How many replicas may be added (1) or removed (-1) now. */
function allowance(rules: ScalingRules, sign: 1 | -1, history: ScalingHistory, replicas: number, now: number): number {
  const allowedBy = ({ type, value, periodSeconds }: RatePolicy) => {
    const start = replicas - changeSince(history, now - periodSeconds * 1000);
    // No percentage of nothing would ever start a pod.
    const step = type === 'Pods' ? value : Math.max(1, Math.ceil((start * value) / 100));
    return Math.max(0, step + sign * (start - replicas));
  };
  const steps = rules.policies?.map(allowedBy) ?? [];
  return rules.selectPolicy === 'Disabled' ? 0 : rules.selectPolicy === 'Min' ? Math.min(...steps) : Math.max(...steps);
}

/** `replicas` is within the bounds. */
export function limited(
  pace: Pace,
  history: ScalingHistory,
  { replicas, wanted, now }: { replicas: number; wanted: number; now: number },
): { replicas: number; limit?: Limit } {
  const { hasBehavior, min, max } = pace;
  const most = hasBehavior
    ? replicas + allowance(pace.up, 1, history, replicas, now)
    : Math.max(2 * replicas, MIN_SCALE_UP_LIMIT);
  const least = hasBehavior ? replicas - allowance(pace.down, -1, history, replicas, now) : 0;
  if (wanted > Math.min(most, max)) {
    return most < max ? { replicas: most, limit: 'ScaleUpLimit' } : { replicas: max, limit: 'TooManyReplicas' };
  }
  if (wanted < Math.max(least, min)) {
    return least > min ? { replicas: least, limit: 'ScaleDownLimit' } : { replicas: min, limit: 'TooFewReplicas' };
  }
  return { replicas: wanted };
}
