/** The most severe first. Blocked and NotPropagated need someone to act, and Progressing passes by itself. */
export const STATES = ['Blocked', 'NotPropagated', 'Unhealthy', 'Progressing', 'Healthy'] as const;
export type State = (typeof STATES)[number];

/** Sorts the most severe first. */
export const compareStates = (a: State, b: State): number => STATES.indexOf(a) - STATES.indexOf(b);
