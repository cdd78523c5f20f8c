// Waits for the members themselves to show that objects have changed hands.
import { FlotillaError, groupBy } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { Mark } from '@flotilla/kinds/work';
import { identityOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { type Api, poll } from '../../client/api.ts';
import { memberOf } from '../../client/member.ts';
import { readNamed, type Wanted } from '../../client/named-objects.ts';
import { describeObject } from '../../terminal/output.ts';

interface Placed {
  readonly template: KubeObject;
  readonly clusters: readonly string[];
}

interface Pending extends Wanted {
  readonly cluster: string;
}

const isManaged = (copy: KubeObject | undefined) => own(copy?.metadata.labels, Mark.managed) === 'true';

export const describeCopy = (copy: ObjectReference & { readonly cluster: string }): string =>
  `${describeObject(copy)} on ${copy.cluster}`;

/** Gives the copies that are still not as wanted when the time is up. */
export async function awaitMarks(
  api: Api,
  all: readonly Placed[],
  wanted: 'managed' | 'unmanaged',
  timeoutMs: number,
): Promise<Pending[]> {
  let pending: Pending[] = [];
  for (const { template, clusters } of all) {
    const copy = { ...(await api.typeOf(template)), ...referenceTo(template) };
    pending.push(...clusters.map((cluster) => ({ ...copy, cluster })));
  }
  await poll(timeoutMs, async () => {
    const left = [...groupBy(pending, ({ cluster }) => cluster)].map(async ([cluster, copies]) => {
      const readings = await readNamed(memberOf(api, cluster), copies);
      return copies.filter((one) => {
        const copy = readings.get(identityOf(one));
        return copy instanceof FlotillaError || isManaged(copy) !== (wanted === 'managed');
      });
    });
    pending = (await Promise.all(left)).flat();
    return pending.length === 0;
  });
  return pending;
}
