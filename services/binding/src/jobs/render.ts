// A Job's Work has one manifest for each part on its cluster.
import { digestOf, webster } from '@flotilla/base';
import { type Binding, type JobPart, type JobProgress, partsOn } from '@flotilla/kinds/binding';
import { clusterOf, manifestsOf, type Work } from '@flotilla/kinds/work';
import { type KubeObject, uidOf, withMetadata } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import { renderForBinding, type RenderSource, shareOn, type WorkTarget } from '../render/render.ts';

/** A Job's name is the value of a label on its pods, and so has 63 characters at most. */
const MAX_STEM_LENGTH = 56;
const SUFFIX_LENGTH = 6;

function nameOfPart(template: KubeObject, index: number): string {
  const { name } = template.metadata;
  const suffix = digestOf([uidOf(template), index]).slice(0, SUFFIX_LENGTH);
  return index === 0 ? name : `${name.slice(0, MAX_STEM_LENGTH).replace(/\.$/, '')}-${suffix}`;
}

/** The parts that are still to run share their cluster's parallelism. One with none waits for another to finish. */
function parallelismOf(parts: readonly JobPart[], share: number): number[] {
  const running = parts.flatMap(({ outcome, completions = 1 }, index) =>
    outcome ? [] : { name: String(index), weight: Math.max(completions, 1) },
  );
  const shares = webster(share, running, false);
  return parts.map((_, index) => shares.get(String(index)) ?? 0);
}

/** The Work for a cluster. Nothing if it is of a Job, and the cluster has no part of that. */
export async function renderWork(
  interpreter: Interpreter,
  binding: Binding,
  source: RenderSource,
  target: WorkTarget,
): Promise<Work | undefined> {
  const { job } = binding.status ?? {};
  if (!job) return renderForBinding(interpreter, binding, source, target);
  const parts = partsOn(job, target.cluster);
  // A cluster with no part yet is tried too, so that a fault shows before another cluster's part is stopped for it.
  if (parts.length === 0 && !job.outcome) await renderForBinding(interpreter, binding, source, target);

  const parallelism = parallelismOf(parts, shareOn(target.cluster, binding) ?? 0);
  const works = await Promise.all(
    parts.map(({ completions }, index) =>
      renderForBinding(interpreter, binding, source, target, { completions, replicas: parallelism[index] }),
    ),
  );
  const sent = target.storedWork ? manifestsOf(target.storedWork) : [];
  const manifests = works.flatMap(manifestsOf).map((manifest, index) => {
    // An edit cannot change what has run, and a member might refuse it.
    const finished = parts[index]?.outcome && sent[index];
    return finished ?? withMetadata(manifest, { name: nameOfPart(source.template, index) });
  });
  const [work] = works;
  return work && { ...work, spec: { ...work.spec, workload: { manifests } } };
}

/** Names the parts that these Works carry. */
export function withPartsSent(job: JobProgress, works: readonly Work[]): JobProgress {
  const parts = job.parts?.map((part) => {
    const work = works.find((one) => clusterOf(one) === part.cluster);
    const manifest = work && manifestsOf(work)[partsOn(job, part.cluster).indexOf(part)];
    return manifest ? { ...part, name: manifest.metadata.name } : part;
  });
  return { ...job, parts };
}
