import { useRef } from 'preact/hooks';
import type { Replies } from './api.ts';
import { Connection, type Outage, useConnection } from './connection.ts';
import { useQuery } from './live.ts';
import { pageNamed, PAGES } from './pages.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { Header } from './parts/header.tsx';
import { OutageBanner } from './parts/outage.tsx';
import { Empty, Loaded, Title } from './parts/states.tsx';
import { type Route, useRoute } from './route.ts';
import { useToken } from './token.ts';

interface Props {
  readonly route: Route;
  readonly onToken: (token: string | null) => void;
}

function Page({ route: { page, query }, session }: { route: Route; session: Replies['session'] }) {
  const Named = PAGES.get(pageNamed(page, session));
  if (Named) return <Named session={session} query={query} />;
  return (
    <>
      <Title text="Not found" />
      <Empty title="There is no such page" />
    </>
  );
}

function SignedIn({ route, outage, onToken }: Props & { outage: Outage | undefined }) {
  const session = useQuery('session');
  const wasAccepted = useRef(false);
  wasAccepted.current ||= session.data !== undefined;
  if (session.failure?.code === 401) {
    return <SignIn refusal={{ message: session.failure.message, hasEnded: wasAccepted.current }} onToken={onToken} />;
  }
  return (
    <>
      <Header page={route.page} session={session.data} isConnected={!outage} onSignOut={() => onToken(null)} />
      <main>
        {outage && <OutageBanner outage={outage} />}
        {!outage &&
          session.data?.warnings?.map((warning) => (
            <p key={warning} class="banner" role="status">
              {warning}.
            </p>
          ))}
        {session.data ? <Page route={route} session={session.data} /> : !outage && <Loaded answer={session} />}
      </main>
    </>
  );
}

function Connected(props: Props) {
  const connection = useConnection();
  return (
    <Connection.Provider value={connection}>
      <SignedIn {...props} outage={connection.outage} />
    </Connection.Provider>
  );
}

export function App() {
  // First, so that the route never sees a sign-in link.
  const { hasToken, signIns, setToken } = useToken();
  const route = useRoute();
  return hasToken ? <Connected key={signIns} route={route} onToken={setToken} /> : <SignIn onToken={setToken} />;
}
