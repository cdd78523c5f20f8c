// What the console says of each action.
import type { Replies } from '../../api.ts';

export type Offer = Replies['actions']['items'][number];

interface Words {
  readonly button: string;
  readonly question: string;
  readonly meaning: string;
  readonly done: string;
  /** It takes something that runs away. */
  readonly isDisruptive?: boolean;
}

export function wordsFor({
  request: { action, stage = '', toRevision = 0, binding },
  subject,
  revision = 0,
}: Offer): Words {
  switch (action) {
    case 'approve':
      return {
        button: `Approve ${stage}`,
        question: `Approve stage ${stage} for revision ${revision} of ${subject}?`,
        meaning: 'The stage begins once those before it have passed. The approval holds for this revision only.',
        done: `Stage ${stage} is approved for revision ${revision}.`,
      };
    case 'pause':
      return {
        button: 'Pause',
        question: `Pause ${subject}?`,
        meaning: 'No more clusters are sent a change until it is resumed. Those that have one keep it.',
        done: `${subject} is paused.`,
      };
    case 'resume':
      return {
        button: 'Resume',
        question: `Resume ${subject}?`,
        meaning: 'It goes on after a pause or a halt, or tries a revision that was undone again.',
        done: `${subject} is resumed.`,
      };
    case 'undo':
      return {
        button: 'Undo',
        question: `Take ${subject} back from revision ${revision} to ${toRevision}?`,
        meaning: `Every cluster goes back at once. ${binding ? 'The template is put back too.' : 'The templates stay as they are.'}`,
        done: `${subject} goes back to revision ${toRevision}.`,
        isDisruptive: true,
      };
    case 'cordon':
      return {
        button: 'Cordon',
        question: `Cordon ${subject}?`,
        meaning: 'New workloads are kept off it. Those that are there stay.',
        done: `${subject} is cordoned.`,
      };
    case 'uncordon':
      return {
        button: 'Uncordon',
        question: `Uncordon ${subject}?`,
        meaning: 'It takes new workloads again, and a drain is called off.',
        done: `${subject} is uncordoned.`,
      };
    case 'drain':
      return {
        button: 'Drain',
        question: `Drain ${subject}?`,
        meaning: 'It is cordoned, and each workload leaves once its replacement is healthy. Uncordon calls that off.',
        done: `${subject} is cordoned, and its workloads are leaving.`,
        isDisruptive: true,
      };
  }
}
