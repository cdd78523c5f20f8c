// The token that opens the admin queries. It is kept for this tab only.
import { useLayoutEffect, useState } from 'preact/hooks';

const KEY = 'flotilla-token';

export const currentToken = (): string | null => sessionStorage.getItem(KEY);

function keepToken(token: string | null): void {
  if (token) sessionStorage.setItem(KEY, token);
  else sessionStorage.removeItem(KEY);
}

/** Takes a sign-in link's token out of the address, and so out of the history, and puts a page in its place. */
function takeLinkedToken(page: string): boolean {
  if (!location.hash.startsWith('#token=')) return false;
  keepToken(new URLSearchParams(location.hash.slice(1)).get('token'));
  history.replaceState(null, '', page || '#/');
  return true;
}

/** `signIns` goes up with each token that is given, even if it is the same as before. */
export function useToken() {
  const [signIns, setSignIns] = useState(() => Number(takeLinkedToken('')));
  const countSignIn = () => setSignIns((count) => count + 1);
  // A link that is pasted into an open tab does not load the console again.
  useLayoutEffect(() => {
    const onAddress = ({ oldURL }: HashChangeEvent) => takeLinkedToken(new URL(oldURL).hash) && countSignIn();
    addEventListener('hashchange', onAddress);
    return () => removeEventListener('hashchange', onAddress);
  }, []);
  function setToken(token: string | null) {
    keepToken(token);
    countSignIn();
  }
  return { hasToken: currentToken() !== null, signIns, setToken };
}
