// How much of a limit is in use, for a `<dl class="usage">`.
import type { ComponentChildren } from 'preact';

const NEARLY_FULL = 0.85;
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

function inBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${(bytes / 1024 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${BYTE_UNITS[power] ?? ''}`;
}

/** `children` say the same in words. */
export function Usage(props: { name: string; used: number; limit?: number; children: ComponentChildren }) {
  const { name, used, limit, children } = props;
  const share = limit === undefined ? 0 : used >= limit ? 1 : used / limit;
  return (
    <div>
      <dt>{name}</dt>
      <dd class="number muted">{children}</dd>
      {limit !== undefined && (
        <dd class={`bar ${share >= 1 ? 'bad' : share >= NEARLY_FULL ? 'warn' : 'busy'}`} aria-hidden="true">
          <span style={{ width: `${100 * share}%` }} />
        </dd>
      )}
    </div>
  );
}

interface Amount {
  readonly objects: number;
  readonly bytes: number;
}

/** What a namespace stores, or a registry caches. */
export function StoredAmount({ used, limits }: { used: Amount; limits: Partial<Amount> }) {
  const row = (name: string, key: keyof Amount, inWords: (amount: number) => string) => (
    <Usage name={name} used={used[key]} limit={limits[key]}>
      {inWords(used[key])}
      {limits[key] === undefined ? ', no limit' : ` of ${inWords(limits[key])}`}
    </Usage>
  );
  return (
    <dl class="usage">
      {row('Objects', 'objects', (count) => count.toLocaleString())}
      {row('Size', 'bytes', inBytes)}
    </dl>
  );
}
