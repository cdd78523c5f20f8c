import { amountOf } from '../quantity.ts';
import type { OfCluster } from './cluster.ts';

const CROWDED = 0.9;
/** Made once, since `toLocaleString` with options makes one at each call. */
const tenths = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });
const RESOURCES = [
  { resource: 'cpu', title: 'CPU', unit: 1, suffix: ' cores' },
  { resource: 'memory', title: 'Memory', unit: 2 ** 30, suffix: ' GiB' },
  { resource: 'pods', title: 'Pods', unit: 1, suffix: '' },
];

export function Room({
  cluster: {
    room: { allocatable, free },
  },
}: OfCluster) {
  if (Object.keys(allocatable).length === 0) return <p class="muted">Its room is not known.</p>;
  return (
    <dl class="room">
      {RESOURCES.map(({ resource, title, unit, suffix }) => {
        const [all, left] = [amountOf(allocatable[resource]), Math.max(amountOf(free[resource]), 0)];
        const shown = (amount: number) => tenths.format(amount / unit);
        const used = all > 0 ? 1 - left / all : 0;
        return (
          <div key={resource}>
            <dt>{title}</dt>
            <dd class="number">
              {shown(left)} of {shown(all)}
              {suffix} free
            </dd>
            <dd class={`meter ${used > CROWDED ? 'warn' : 'busy'}`} aria-hidden="true">
              <span style={{ width: `${100 * used}%` }} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
