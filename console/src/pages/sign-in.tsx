import { useEffect, useRef } from 'preact/hooks';
import { Message } from '../parts/message.tsx';

interface Props {
  /** Why the last token was refused, and whether it had been good until then. */
  readonly refusal?: { readonly message: string; readonly hasEnded: boolean };
  readonly onToken: (token: string) => void;
}

export function SignIn({ refusal, onToken }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    document.title = 'Sign in · Flotilla';
    input.current?.focus();
  }, []);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const text = input.current?.value.trim() ?? '';
    const [, linked] = text.split('#token=');
    onToken(linked === undefined ? text : (new URLSearchParams(`token=${linked}`).get('token') ?? ''));
  }
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Flotilla</h1>
        {refusal && (
          <p class="fault" role="alert">
            {refusal.hasEnded ? 'You have been signed out' : 'That was refused'}: <Message text={refusal.message} />.
          </p>
        )}
        <p class="muted">
          For a new link, run <code>flotilla console</code>. <code>flotilla up</code> also prints one each time it
          starts.
        </p>
        <label for="token">Token or link</label>
        <input id="token" type="password" autocomplete="off" required ref={input} />
        <button type="submit">Sign in</button>
      </form>
    </main>
  );
}
