// The buttons that act on a cluster or a rollout.
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useQuery } from '../../live.ts';
import { ActionDialog } from './dialog.tsx';
import { type Offer, wordsFor } from './words.ts';

type Target = Pick<Offer['request'], 'cluster' | 'namespace' | 'release' | 'binding'>;

const HowToAct = () => (
  <>
    This link can only look. To act, open the link that{' '}
    <code>flotilla console{location.protocol === 'http:' && ' --local'}</code> prints.
  </>
);

/** One sentence for all the buttons that are refused for the same reason. */
function describeRefusals(offers: readonly Offer[]): string {
  const reasons = new Set(offers.flatMap(({ refusal }) => refusal ?? []));
  const sentences = [...reasons].map((reason) => {
    const verbs = offers.filter(({ refusal }) => refusal === reason).map(({ request }) => request.action);
    return `You may not ${new Intl.ListFormat('en', { type: 'disjunction' }).format(verbs)}: ${reason}.`;
  });
  return sentences.join(' ');
}

export function Actions({ on }: { on: Target }) {
  const { data, failure } = useQuery('actions', on);
  // As it was when it was chosen, whatever is offered since.
  const [chosen, setChosen] = useState<Offer>();
  const [done, setDone] = useState<Offer>();
  const [report, why] = [useRef<HTMLParagraphElement>(null), useId()];
  // The button that had the focus is about to go, with the action that it offered.
  useLayoutEffect(() => report.current?.focus(), [done]);

  function choose(offer: Offer) {
    if (offer.refusal) return;
    setDone(undefined);
    setChosen(offer);
  }

  const offers = data?.items ?? [];
  const refusals = describeRefusals(offers);
  return (
    <div class="actions" role="group" aria-label="Actions">
      {offers.map((offer) => (
        <button
          key={offer.request.action}
          type="button"
          class={offer.request.action === 'approve' ? 'confirm' : undefined}
          aria-haspopup="dialog"
          aria-disabled={offer.refusal !== undefined}
          aria-describedby={offer.refusal && why}
          onClick={() => choose(offer)}
        >
          {wordsFor(offer).button}
        </button>
      ))}
      {refusals && <small id={why}>{data?.readOnly ? <HowToAct /> : refusals}</small>}
      {!data && failure && <small>No action is offered: {failure.message}.</small>}
      {done && (
        <p ref={report} class="pulse good" role="status" tabIndex={-1}>
          {wordsFor(done).done}
        </p>
      )}
      {chosen && (
        <ActionDialog
          offer={chosen}
          onClose={(isDone) => {
            setChosen(undefined);
            if (isDone) setDone(chosen);
          }}
        />
      )}
    </div>
  );
}
