/** The most severe last. */
const TONES: Readonly<Record<string, readonly string[]>> = {
  good: ['Healthy', 'Ready', 'Complete', 'Passed', 'Active'],
  busy: ['Progressing', 'Pending', 'Soaking', 'AwaitingWindow', 'Current', 'Leaving', 'Recovering', 'Draining'],
  warn: [
    'Unhealthy',
    'NotPropagated',
    'Suspended',
    'Paused',
    'AwaitingApproval',
    'Undone',
    'Warning',
    'Inactive',
    'NotResponding',
    'Cordoned',
    'Drained',
    'Terminating',
  ],
  bad: ['Blocked', 'Failed', 'NotReady', 'Halted', 'Full'],
};

export const toneOf = (state: string | undefined): string =>
  Object.keys(TONES).find((tone) => TONES[tone]?.includes(state ?? '')) ?? 'plain';

/** `NotPropagated` as `Not propagated`. */
export const inWords = (state: string): string => state.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** Not for a workload's message, which can begin with the name of a cluster. */
export const sentence = (verdict: string): string => verdict.charAt(0).toUpperCase() + verdict.slice(1);

/** Each tone has its own shape too, for those who cannot tell the colours apart. */
export const Badge = ({ state }: { state: string }) => <span class={`badge ${toneOf(state)}`}>{inWords(state)}</span>;

/** Such as "Ready, cordoned", in the tone of the most severe. */
export function StatusBadge({ statuses }: { statuses: readonly string[] }) {
  const tone = Object.keys(TONES).findLast((one) => statuses.some((status) => toneOf(status) === one)) ?? 'plain';
  return <span class={`badge ${tone}`}>{sentence(statuses.map(inWords).join(', ').toLowerCase())}</span>;
}
