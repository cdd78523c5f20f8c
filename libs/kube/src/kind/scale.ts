import { objectAt, stringAt } from '@flotilla/base/json';
import { formatLabelSelector } from '../label-selector-text.ts';
import type { KubeObject } from '../object.ts';
import type { Kind } from './kind.ts';

/** The `status.selector` of an object's scale subresource. */
export function scaleSelectorOf(
  object: KubeObject,
  { selector: path }: NonNullable<Kind['scale']>,
): string | undefined {
  if (path) return stringAt(object, ...path);
  const selector = objectAt(object, 'spec', 'selector');
  if (!selector) return undefined;
  return formatLabelSelector(object.kind === 'ReplicationController' ? { matchLabels: selector } : selector);
}
