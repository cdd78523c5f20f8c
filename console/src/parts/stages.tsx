// A rollout as a grid: a row for each stage, and in it a tile for each cluster.
import type { Replies } from '../api.ts';
import { linkToCluster } from '../route.ts';
import { toneOf } from './badge.tsx';
import { Time } from './time.tsx';

export type Rollout = Replies['release']['rollout'];
type Stage = Rollout['stages'][number];
type Gates = Rollout['gates'][number];
type Cluster = Stage['clusters'][number];

const CLUSTERS_SHOWN = 12;

export const toneOfStage = ({ phase }: Pick<Stage, 'phase'>, ofRollout: string): string =>
  toneOf(phase === 'Current' ? ofRollout : phase === 'Passed' ? phase : undefined);

/** The order in which a person wants to see them. */
const rankOf = ({ healthy }: Cluster) => [false, true, undefined].indexOf(healthy);

function stateInWords({ phase, awaitsApproval }: Stage, waitsFor: string | undefined): string {
  if (phase === 'Passed') return 'Passed';
  if (phase === 'Empty') return 'Skipped, since it has no cluster';
  if (phase === 'Current') return awaitsApproval ? 'Waits for approval' : 'Under way';
  return `Waits for ${waitsFor ?? 'its turn'}${awaitsApproval ? ', and for approval' : ''}`;
}

const gatesInWords = ({ requiresApproval, hasWindows, maxConcurrent, hasJob, soak }: Gates): string =>
  [
    requiresApproval && 'needs approval',
    hasWindows && 'only in its windows',
    maxConcurrent && `${maxConcurrent} at a time`,
    hasJob && 'runs a Job',
    soak && `soaks for ${soak}`,
  ]
    .filter(Boolean)
    .join(' · ');

function Tile({ cluster: { name, revision, healthy, since, unhealthy }, phase }: { cluster: Cluster; phase: string }) {
  const tone = healthy === undefined ? 'plain' : healthy ? 'good' : phase === 'Halted' ? 'bad' : 'busy';
  return (
    <li class={`box ${tone}`}>
      <div class="spread">
        <a href={linkToCluster(name)}>{name}</a>
        <span class="pulse">{healthy === undefined ? 'Held back' : healthy ? 'Healthy' : 'Not healthy'}</span>
      </div>
      <small class="said">{revision > 0 ? `Revision ${revision}` : 'Nothing yet'}</small>
      {unhealthy && <small class="said">Waits for {unhealthy.join(', ')}</small>}
      {since && (
        <small>
          Since <Time at={since} />
        </small>
      )}
    </li>
  );
}

function Tiles({ clusters, phase }: { clusters: readonly Cluster[]; phase: string }) {
  const tiles = clusters
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((cluster) => <Tile key={cluster.name} cluster={cluster} phase={phase} />);
  return (
    <div>
      <ul class="boxes">{tiles.slice(0, CLUSTERS_SHOWN)}</ul>
      {tiles.length > CLUSTERS_SHOWN && (
        <details>
          <summary>
            {tiles.length - CLUSTERS_SHOWN} more. Of all {tiles.length},{' '}
            {clusters.filter(({ healthy }) => healthy).length} are healthy on the new revision.
          </summary>
          <ul class="boxes">{tiles.slice(CLUSTERS_SHOWN)}</ul>
        </details>
      )}
    </div>
  );
}

export function Stages({ rollout: { phase, stages, gates } }: { rollout: Rollout }) {
  if (stages.length === 0) {
    if (gates.length === 0) return null;
    const names = gates.map((one) => (gatesInWords(one) ? `${one.stage} (${gatesInWords(one)})` : one.stage));
    return <p class="muted">The next change goes through {names.join(', then ')}.</p>;
  }
  return (
    <ol class="stage-grid" aria-label="Stages">
      {stages.map((stage, index) => {
        const before = stages.slice(0, index).findLast((one) => one.phase !== 'Empty');
        const own = gates.find((one) => one.stage === stage.name);
        return (
          <li key={stage.name} class={toneOfStage(stage, phase)}>
            <div>
              <h3>{stage.name}</h3>
              <small class="said">{stateInWords(stage, before?.name)}</small>
              {stage.approvedBy && <small class="said">Approved by {stage.approvedBy}</small>}
              {own && <small>{gatesInWords({ ...own, requiresApproval: false })}</small>}
            </div>
            <Tiles clusters={stage.clusters} phase={phase} />
          </li>
        );
      })}
    </ol>
  );
}
