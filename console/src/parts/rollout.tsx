// The rollout of a workload or of a release: how far it is, and what each revision changed.
import type { ComponentChildren } from 'preact';
import type { Replies } from '../api.ts';
import { linkToPolicy, linkToRelease } from '../route.ts';
import { Actions } from './actions/index.tsx';
import { Badge } from './badge.tsx';
import { Message } from './message.tsx';
import { Revisions } from './revisions.tsx';
import { type Rollout, Stages } from './stages.tsx';

/** `children` go beneath the message, and are for what steers it. */
export const RolloutProgress = ({ rollout, children }: { rollout: Rollout; children?: ComponentChildren }) => (
  <section class="card rollout" aria-label="Rollout">
    <div class="spread">
      <h2>{rollout.revision > 0 ? `Rollout of revision ${rollout.revision}` : 'Rollout'}</h2>
      <Badge state={rollout.phase} />
    </div>
    <p>
      <Message text={rollout.message} />.
    </p>
    {children}
    <Stages rollout={rollout} />
  </section>
);

export function WorkloadRollout({ explanation }: { explanation: Replies['explain'] }) {
  const { workload, binding, rollout } = explanation;
  if (!binding || !rollout) return null;
  const { policy, clusterWide, together } = rollout;
  const { namespace } = workload;
  const kind = clusterWide ? 'ClusterRolloutPolicy' : 'RolloutPolicy';
  const name = { namespace: clusterWide ? undefined : namespace, name: policy };
  return (
    <>
      <RolloutProgress rollout={rollout}>
        {together ? (
          <p class="muted">
            It is staged with the rest of the release <a href={linkToRelease(name)}>{policy}</a>.
          </p>
        ) : (
          <p class="muted">
            It is staged by {kind} <a href={linkToPolicy({ kind, ...name })}>{policy}</a>.
          </p>
        )}
        <Actions on={{ namespace, binding: binding.name }} />
      </RolloutProgress>
      {!together && <Revisions of={{ namespace, binding: binding.name }} rollout={rollout} />}
    </>
  );
}
