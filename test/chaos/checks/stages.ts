// The second member was sent no version that had not been ready on the first.
import { MEMBERS } from '../stack/stack.ts';

const [FIRST, SECOND] = MEMBERS;

export const secondStageIn = ({ arrivals }) => arrivals.filter(({ member }) => member === SECOND);

export const skippedStages = (history) =>
  secondStageIn(history)
    .filter(
      ({ image, at }) => !history.readiness.some((one) => one.member === FIRST && one.image === image && one.at <= at),
    )
    .map((arrival) => ({ problem: 'a version skipped a stage', arrival }));
