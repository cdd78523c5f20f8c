import { compileJsonTemplate } from '@flotilla/base/json';
import {
  checkEach,
  checkName,
  defaulting,
  type Faults,
  int32,
  list,
  oneOf,
  qualifiedName,
  struct,
  text,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const DEFAULT_GRACE_SECONDS = 600;

const statePreservation = struct({ rules: list(struct({ aliasLabelName: text, jsonPath: text }, {})) }, {});

export const failoverSchema = struct(
  {},
  {
    application: struct(
      { decisionConditions: struct({}, { tolerationSeconds: defaulting(int32, 300) }) },
      {
        purgeMode: defaulting(oneOf('Directly', 'Gracefully', 'Never'), 'Gracefully'),
        gracePeriodSeconds: int32,
        statePreservation,
      },
    ),
    cluster: struct({}, { purgeMode: defaulting(oneOf('Directly', 'Gracefully'), 'Gracefully'), statePreservation }),
  },
);

type Failover = Static<typeof failoverSchema>;

export const withFailoverDefaults = ({ application, cluster }: Failover): Failover => ({
  cluster,
  application:
    application?.purgeMode === 'Gracefully'
      ? { ...application, gracePeriodSeconds: application.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS }
      : application,
});

export function* checkFailover(spec: { readonly failover?: Failover; readonly propagateDeps?: boolean }): Faults {
  const { application, cluster } = spec.failover ?? {};
  for (const [cause, behaviour] of Object.entries({ application, cluster })) {
    const field = `spec.failover.${cause}.statePreservation.rules`;
    yield* checkEach(field, behaviour?.statePreservation?.rules, function* (at, { aliasLabelName, jsonPath }) {
      yield* checkName(`${at}.aliasLabelName`, aliasLabelName, qualifiedName);
      if (!compileJsonTemplate(jsonPath)) {
        yield { field: `${at}.jsonPath`, message: 'must be a JSONPath, such as {.job.id}' };
      }
    });
  }
  if (!application) return;
  if (!spec.propagateDeps) {
    yield { field: 'spec.propagateDeps', message: 'application failover is set, propagateDeps must be true' };
  }
  const { decisionConditions, gracePeriodSeconds, purgeMode } = application;
  if ((decisionConditions.tolerationSeconds ?? 0) < 0) {
    yield { field: 'spec.failover.application.decisionConditions.tolerationSeconds', message: 'must be at least 0' };
  }
  if (gracePeriodSeconds === undefined) return;
  const field = 'spec.failover.application.gracePeriodSeconds';
  if (purgeMode !== 'Gracefully') yield { field, message: 'only takes effect when purgeMode is Gracefully' };
  else if (gracePeriodSeconds <= 0) yield { field, message: 'must be greater than 0' };
}
