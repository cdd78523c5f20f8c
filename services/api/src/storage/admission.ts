// Who may give a namespace a storage cap of its own.
import { actionOn, type Authorizer, type Caller } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { invalid, type Kind } from '@flotilla/kube/kind';
import { CAP_ANNOTATIONS, faultsInCap } from '@flotilla/runtime';

/** The right to create namespaces, or to edit this one by name, is not enough: a team may have those. */
export function checkCapChange(
  authorizer: Authorizer,
  caller: Caller,
  kind: Kind,
  draft: KubeObject,
  stored: KubeObject | undefined,
): void {
  if (kind !== builtIn.Namespace) return;
  const changed = Object.values(CAP_ANNOTATIONS).find(
    (annotation) => own(draft.metadata.annotations, annotation) !== own(stored?.metadata.annotations, annotation),
  );
  if (!changed) return;
  if (!authorizer.allows(caller, actionOn('update', kind))) {
    throw new FlotillaError(
      'Forbidden',
      `only those who may update every namespace can change the annotation ${changed}`,
    );
  }
  const faults = faultsInCap(draft);
  if (faults.length > 0) throw invalid(kind, draft.metadata.name, faults);
}
