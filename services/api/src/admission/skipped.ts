import { isJoinToken } from '@flotilla/kinds/join-token';
import type { Exclusions } from '@flotilla/kinds/template';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { isHelmRelease } from '../helm/release.ts';

/** An add-on's chart may put one small part into `kube-system`, and would otherwise lose it without a word. */
export function warnIfSkipped({ kind, object }: AcceptedWrite, { namespaces }: Exclusions): string[] {
  const { namespace, name } = object.metadata;
  const isSkipped = namespace !== undefined && namespaces.some((pattern) => pattern.test(namespace));
  return isSkipped && kind.isTemplate && !isHelmRelease(object) && !isJoinToken(object)
    ? [`${kind.kind} ${name} goes to no cluster, since --skipped-propagating-namespaces names ${namespace}`]
    : [];
}
