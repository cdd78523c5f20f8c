import { useState } from 'preact/hooks';
import { currentToken, keepToken, type Replies } from './api.ts';
import { Refreshes, useChanges, useQuery } from './live.ts';
import { pageNamed, PAGES } from './pages.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { Header } from './parts/header.tsx';
import { Empty, Loaded } from './parts/states.tsx';
import { type Route, useRoute } from './route.ts';

function Page({ route: { page, query }, session }: { route: Route; session: Replies['session'] }) {
  const Named = PAGES.get(pageNamed(page, session));
  return Named ? <Named session={session} query={query} /> : <Empty title="There is no such page" />;
}

function SignedIn({
  route,
  isConnected,
  onToken,
}: {
  route: Route;
  isConnected: boolean;
  onToken: (token: string | null) => void;
}) {
  const session = useQuery('session');
  if (session.failure?.code === 401) return <SignIn fault={session.failure.message} onToken={onToken} />;
  return (
    <>
      <Header page={route.page} session={session.data} isConnected={isConnected} onSignOut={() => onToken(null)} />
      <main>
        {!isConnected && session.data && (
          <p class="banner" role="alert">
            The control plane does not answer. This is what it last said.
          </p>
        )}
        <Loaded answer={session}>{(data) => <Page route={route} session={data} />}</Loaded>
      </main>
    </>
  );
}

function Live(props: { route: Route; onToken: (token: string | null) => void }) {
  const { refreshes, isConnected } = useChanges();
  return (
    <Refreshes.Provider value={refreshes}>
      <SignedIn {...props} isConnected={isConnected} />
    </Refreshes.Provider>
  );
}

export function App() {
  const token = currentToken();
  const route = useRoute();
  const [, setAttempts] = useState(0);
  function onToken(next: string | null) {
    keepToken(next);
    setAttempts((count) => count + 1);
  }
  return token ? <Live key={token} route={route} onToken={onToken} /> : <SignIn onToken={onToken} />;
}
