export function SignIn({ fault, onToken }: { fault?: string; onToken: (token: string) => void }) {
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const token = new FormData(event.target as HTMLFormElement).get('token');
    if (typeof token === 'string') onToken(token.trim());
  }
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Flotilla</h1>
        <p class="muted">
          Paste a bearer token, or open the link that <code>flotilla console</code> prints.
        </p>
        <label for="token">Token</label>
        <input id="token" name="token" type="password" autocomplete="off" required ref={(input) => input?.focus()} />
        {fault && (
          <p class="fault" role="alert">
            That was refused: {fault}.
          </p>
        )}
        <button type="submit">Sign in</button>
      </form>
    </main>
  );
}
