import { keyOf, type ObjectReference } from '@flotilla/kube';

const MOST_NAMED = 5;

export const nameOf = (reference: ObjectReference): string => `${reference.kind} ${keyOf(reference)}`;

export function listed(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return more > 1 ? `${names.slice(0, MOST_NAMED).join(', ')} and ${more} more` : names.join(', ');
}

export const templatesInWords = (count: number): string => `${count} template${count === 1 ? '' : 's'}`;
