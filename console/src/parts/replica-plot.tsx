// An autoscaler's replicas over time, as steps between its bounds.
import type { Replies } from '../api.ts';

export type Scaling = NonNullable<NonNullable<Replies['explain']['autoscalers']>[number]['scaling']>;

// Widths are in percent and heights in pixels, so that the plot fills any card and its text keeps its size.
const [TOP, BOTTOM, HEIGHT] = [24, 156, 182];
/** Where the first change and the present are. Before the first there is room to show what it changed from. */
const [FIRST, NOW] = [6, 100];
/** Changes that are closer than this share of the width would have labels that overlap on a phone. */
const LABEL_WIDTH = 6;

function clockTime(time: number, now: number): string {
  const isToday = new Date(time).toDateString() === new Date(now).toDateString();
  return new Date(time).toLocaleString(undefined, { timeStyle: 'short', dateStyle: isToday ? undefined : 'medium' });
}

export function ReplicaPlot({ scaling: { min, max, rescales } }: { scaling: Scaling }) {
  const times = rescales.map(({ time }) => Date.parse(time));
  // The browser's clock may be behind the server's.
  const [start, now] = [Math.min(...times), Math.max(Date.now(), Math.max(...times) + 1000)];
  const highest = Math.max(max, ...rescales.flatMap(({ from, to }) => [from, to]));
  const xOf = (time: number) => FIRST + ((NOW - FIRST) * (time - start)) / (now - start);
  const yOf = (replicas: number) => BOTTOM - ((BOTTOM - TOP) * replicas) / highest;
  const steps = rescales.map((one, index) => ({
    ...one,
    x: xOf(times[index] ?? now),
    end: xOf(times[index + 1] ?? now),
  }));
  const levels = [{ x: 0, end: FIRST, to: rescales[0]?.from ?? 0 }, ...steps];
  const bounds: Record<string, number> = min === max ? { 'min and max': max } : { min, max };

  return (
    <svg
      class="plot"
      height={HEIGHT}
      role="img"
      aria-label={`Replicas over time, kept between ${min} and ${max}: ${levels.map(({ to }) => to).join(', ')}`}
    >
      {levels.map(({ x, end, to }, index) => (
        <rect key={index} x={`${x}%`} width={`${Math.max(end - x, 0)}%`} y={yOf(to)} height={BOTTOM - yOf(to)} />
      ))}
      <line class="axis" x2="100%" y1={BOTTOM} y2={BOTTOM} />
      {Object.entries(bounds).map(([name, replicas]) => (
        <g key={name} class="bound">
          <line x2="100%" y1={yOf(replicas)} y2={yOf(replicas)} />
          <text x="100%" y={yOf(replicas) + (name === 'min' ? 14 : -6)} dx={-4} text-anchor="end">
            {name} {replicas}
          </text>
        </g>
      ))}
      {levels.map(({ x, end, to }, index) => (
        <g key={index} class="step">
          <line x1={`${x}%`} x2={`${end}%`} y1={yOf(to)} y2={yOf(to)} />
          {(end - x >= LABEL_WIDTH || index === steps.length) && (
            <text x={`${Math.min(x, NOW - LABEL_WIDTH)}%`} dx={6} y={yOf(to) - 7}>
              {to}
            </text>
          )}
        </g>
      ))}
      {steps.map(({ x, from, to, reason }, index) => (
        <g key={index} class="step">
          <title>{`From ${from} to ${to}: ${reason}`}</title>
          <line x1={`${x}%`} x2={`${x}%`} y1={yOf(from)} y2={yOf(to)} />
          <circle cx={`${x}%`} cy={yOf(to)} r={4} />
        </g>
      ))}
      <text x={`${FIRST}%`} y={HEIGHT - 6}>
        {clockTime(start, now)}
      </text>
      <text x="100%" y={HEIGHT - 6} text-anchor="end">
        now
      </text>
    </svg>
  );
}
