// Finds which rights a member denies, in few questions: a wide right that it grants settles all that lie within.
import type { MemberFacts, NeededRight, Right } from '@flotilla/doctor';

/** For one member. */
export const MAX_REVIEWS = 200;
const REVIEWS_AT_ONCE = 4;

const everythingIn = (namespace: string | undefined): Right => ({ verb: '*', group: '*', resource: '*', namespace });

/** Those for every namespace first, and last the right itself. */
function widenings({ verb, group, resource, subresource, namespace, name }: Right): Right[] {
  const target = { group, resource, subresource };
  return [
    { verb: '*', ...target },
    { verb, ...target },
    everythingIn(namespace),
    { verb: '*', ...target, namespace },
    { verb, ...target, namespace, name },
  ];
}

/** `needs` is called only if the member does not grant everything in each of `scopes`, as it does after a `join`. */
export async function findDenied(
  scopes: readonly (string | undefined)[],
  needs: () => readonly NeededRight[],
  review: (right: Right) => Promise<boolean>,
): Promise<Pick<MemberFacts, 'denied' | 'unasked'>> {
  const answers = new Map<string, Promise<boolean>>();

  /** Nothing once the questions have run out. */
  async function isGranted(candidates: readonly Right[]): Promise<boolean | undefined> {
    for (const right of candidates) {
      const key = JSON.stringify(right);
      if (!answers.has(key)) {
        if (answers.size === MAX_REVIEWS) return undefined;
        answers.set(key, review(right));
      }
      if (await answers.get(key)) return true;
    }
    return false;
  }

  async function inTurn(questions: readonly (readonly Right[])[]): Promise<(boolean | undefined)[]> {
    const [verdicts, queue] = [new Array<boolean | undefined>(), questions.entries()];
    async function work() {
      for (const [index, candidates] of queue) verdicts[index] = await isGranted(candidates);
    }
    await Promise.all(Array.from({ length: REVIEWS_AT_ONCE }, work));
    return verdicts;
  }

  if ((await inTurn(scopes.map((scope) => [everythingIn(scope)]))).every(Boolean)) return { denied: [], unasked: 0 };
  const rights = needs();
  const verdicts = await inTurn(rights.map(widenings));
  return {
    denied: rights.filter((_, index) => verdicts[index] === false),
    unasked: verdicts.filter((verdict) => verdict === undefined).length,
  };
}
