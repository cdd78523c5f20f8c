import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ApiError, ask, isOutage, type Replies } from '../../api.ts';
import { act } from './act.ts';
import { NoPreview, PlanPreview } from './preview.tsx';
import { type Offer, wordsFor } from './words.ts';

const CONFLICT = 409;

/** `isOutdated`: what was offered is no longer what would be done. */
type Preview = Replies['preview'] & { readonly isOutdated?: boolean };

/** It is asked for once, and not kept up to date, so that what is confirmed is what was read. */
function usePreview({ request }: Offer) {
  const [preview, setPreview] = useState<Preview>();
  const [controller] = useState(() => new AbortController());
  useEffect(() => {
    void ask('preview', request, controller.signal)
      .catch((error: unknown) => {
        const { code, message } = error as ApiError;
        return { unavailable: message, isOutdated: code === CONFLICT };
      })
      .then((answer) => controller.signal.aborted || setPreview(answer));
    return () => controller.abort();
  }, []);
  function skip() {
    controller.abort();
    setPreview({ unavailable: 'you skipped it' });
  }
  return { preview, skip };
}

const describeFailure = (failure: ApiError) =>
  `${isOutage(failure) ? 'It is not known whether this was done' : 'This was refused'}: ${failure.message}.`;

/** Shows what an action would change, and carries it out once that is confirmed. */
export function ActionDialog({ offer, onClose }: { offer: Offer; onClose: (isDone: boolean) => void }) {
  const { button, question, meaning, isDisruptive } = wordsFor(offer);
  const [dialog, cancel] = [useRef<HTMLDialogElement>(null), useRef<HTMLButtonElement>(null)];
  const { preview, skip } = usePreview(offer);
  const [outcome, setOutcome] = useState<'sending' | ApiError>();
  // State changes only with the next drawing, which a second click can come before.
  const isSent = useRef(false);
  const failure = outcome === 'sending' ? undefined : outcome;
  const mayConfirm =
    preview !== undefined && !preview.isOutdated && outcome !== 'sending' && failure?.code !== CONFLICT;

  useLayoutEffect(() => {
    dialog.current?.showModal();
    cancel.current?.focus();
  }, []);

  async function confirm() {
    if (!mayConfirm || isSent.current) return;
    isSent.current = true;
    setOutcome('sending');
    try {
      await act(offer.request);
      if (dialog.current?.open) dialog.current.close('done');
      else onClose(true);
    } catch (error) {
      isSent.current = false;
      setOutcome(error as ApiError);
    }
  }

  return (
    <dialog
      ref={dialog}
      class="action"
      aria-labelledby="action-question"
      aria-describedby="action-meaning"
      onCancel={(event) => isSent.current && event.preventDefault()}
      onClose={({ currentTarget }) => onClose(currentTarget.returnValue === 'done')}
    >
      <div class="head">
        <h2 id="action-question">{question}</h2>
        <p id="action-meaning" class="muted">
          {meaning}
        </p>
      </div>
      <div class="preview" role="region" aria-label="Preview" aria-live="polite" tabIndex={0}>
        {preview?.plan ? (
          <PlanPreview plan={preview.plan} />
        ) : preview?.isOutdated ? (
          <p class="fault">{preview.unavailable}. Cancel, and look again.</p>
        ) : preview ? (
          <NoPreview why={preview.unavailable ?? ''} />
        ) : (
          <div class="spread">
            <span class="pulse busy">Working out what would change…</span>
            <button
              type="button"
              class="quiet"
              onClick={() => {
                skip();
                cancel.current?.focus();
              }}
            >
              Skip
            </button>
          </div>
        )}
      </div>
      <div class="foot">
        {failure && (
          <p class="fault" role="alert">
            {describeFailure(failure)}
          </p>
        )}
        <button
          ref={cancel}
          type="button"
          aria-disabled={outcome === 'sending'}
          onClick={() => isSent.current || dialog.current?.close()}
        >
          Cancel
        </button>
        <button
          type="button"
          class={isDisruptive ? 'confirm disruptive' : 'confirm'}
          aria-disabled={!mayConfirm}
          onClick={() => void confirm()}
        >
          {button}
        </button>
      </div>
    </dialog>
  );
}
