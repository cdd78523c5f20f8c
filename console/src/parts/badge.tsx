const TONES: Readonly<Record<string, readonly string[]>> = {
  good: ['Healthy', 'Ready', 'Complete', 'Passed'],
  busy: ['Progressing', 'Pending', 'Soaking', 'Current', 'Leaving'],
  warn: ['Unhealthy', 'NotPropagated', 'Suspended', 'Paused', 'AwaitingApproval', 'Warning'],
  bad: ['Blocked', 'Failed', 'NotReady', 'Halted'],
};

export const toneOf = (state: string | undefined): string =>
  Object.keys(TONES).find((tone) => TONES[tone]?.includes(state ?? '')) ?? 'plain';

/** `NotPropagated` as `Not propagated`. */
export const inWords = (state: string): string => state.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const sentence = (text: string): string =>
  text.replace(
    /^(it|its|the|no|a|nothing|chosen|being|left|another|dispatching)\b/,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );

/** Each tone has its own shape too, for those who cannot tell the colours apart. */
export const Badge = ({ state }: { state: string }) => <span class={`badge ${toneOf(state)}`}>{inWords(state)}</span>;
