import { own } from '@flotilla/base/json';
import { withMarks, withoutMarks } from '@flotilla/kube';
import type { Binding } from './schema.ts';

/** Its template leaves replicas to the members, so a share says little of how much a copy runs. */
const SCALED_BY_MEMBERS = 'flotilla.dev/scaled-by-members';

export const isScaledByMembers = ({ metadata }: Binding): boolean =>
  own(metadata.annotations, SCALED_BY_MEMBERS) === 'true';

export const withScaledByMembers = (binding: Binding, isScaled: boolean): Binding =>
  isScaled
    ? withMarks(binding, { annotations: { [SCALED_BY_MEMBERS]: 'true' } })
    : withoutMarks(binding, [SCALED_BY_MEMBERS]);
