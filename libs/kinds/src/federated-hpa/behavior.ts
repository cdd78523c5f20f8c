// How fast an autoscaler may change the count, in each direction.
import { parseQuantity } from '@flotilla/kube/resources';
import {
  checkEach,
  checkRange,
  described,
  type Faults,
  int32,
  list,
  oneOf,
  quantity,
  struct,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const MAX_WINDOW_SECONDS = 3600;
const MAX_PERIOD_SECONDS = 1800;

const policy = struct(
  {
    type: described('Whether the value is a number of pods or a percentage.', oneOf('Pods', 'Percent')),
    value: described('The most that the count may change in one period.', int32),
    periodSeconds: described('The length of the period.', int32),
  },
  {},
);
const rules = struct(
  {},
  {
    stabilizationWindowSeconds: described('For how long the metrics must ask for a change before it is made.', int32),
    selectPolicy: described(
      'Max takes the policy that allows the most change, Min the least, and Disabled allows none.',
      oneOf('Max', 'Min', 'Disabled'),
    ),
    policies: described('Limits on the rate of change.', list(policy)),
    tolerance: described('How far a metric may be from its target, as a fraction, with no change.', quantity),
  },
);
export const behaviorSchema = struct(
  {},
  { scaleUp: described('For more replicas.', rules), scaleDown: described('For fewer replicas.', rules) },
);

export type RatePolicy = Static<typeof policy>;
export type ScalingRules = Static<typeof rules>;
export type Behavior = Static<typeof behaviorSchema>;

const DOUBLING: RatePolicy = { type: 'Percent', value: 100, periodSeconds: 15 };
const UP: ScalingRules = {
  stabilizationWindowSeconds: 0,
  selectPolicy: 'Max',
  policies: [{ type: 'Pods', value: 4, periodSeconds: 15 }, DOUBLING],
};
/** Its window is left to the service's flag. */
const DOWN: ScalingRules = { selectPolicy: 'Max', policies: [DOUBLING] };

export const withDefaultRules = ({ scaleUp, scaleDown }: Behavior): Required<Behavior> => ({
  scaleUp: { ...UP, ...scaleUp },
  scaleDown: { ...DOWN, ...scaleDown },
});

export function* checkRules(
  at: string,
  { stabilizationWindowSeconds, policies, tolerance = 0 }: ScalingRules = {},
): Faults {
  yield* checkRange(`${at}.stabilizationWindowSeconds`, stabilizationWindowSeconds, 0, MAX_WINDOW_SECONDS);
  yield* checkRange(`${at}.tolerance`, Number(parseQuantity(tolerance)), 0);
  if (policies?.length === 0) yield { field: `${at}.policies`, message: 'needs at least one policy' };
  yield* checkEach(`${at}.policies`, policies, function* (field, { value, periodSeconds }) {
    yield* checkRange(`${field}.value`, value, 1);
    yield* checkRange(`${field}.periodSeconds`, periodSeconds, 1, MAX_PERIOD_SECONDS);
  });
}
