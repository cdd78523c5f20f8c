import { requestFor } from '@flotilla/actions';
import { describeAction } from '@flotilla/auth';
import { Type } from '@sinclair/typebox';
import { adminQuery } from '../admin/query.ts';
import { rightsFor } from './rights.ts';
import { type Offer, offerSchema, targetSchema } from './schemas.ts';
import { actionsOpenTo, basisOf, findTarget, needsOfTarget } from './target.ts';

export const actionsQuery = adminQuery({
  path: '/actions',
  summary: 'What can now be done to a cluster or a rollout, and whether the caller may do it',
  query: targetSchema,
  needs: needsOfTarget,
  reply: Type.Object({
    readOnly: Type.Boolean({ description: 'The caller has the link that flotilla up prints' }),
    items: Type.Array(offerSchema),
  }),
  answer(name, context) {
    const { caller, allows } = context;
    const target = findTarget(name, context);
    const items = actionsOpenTo(target).map((action): Offer => {
      const request = requestFor(action);
      const lacking = rightsFor(action, context).find((right) => !allows(right));
      return {
        request: { ...request, basis: basisOf(target, request.action) },
        ...('cluster' in action
          ? { subject: action.cluster }
          : { subject: action.subject.subject, revision: action.subject.rollout.revision }),
        refusal: lacking && `User "${caller.name}" cannot ${describeAction(lacking)}`,
      };
    });
    return { readOnly: caller.isConsoleReader === true, items };
  },
});
