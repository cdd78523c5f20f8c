import { useState } from 'preact/hooks';
import { currentToken, keepToken, type Replies } from './api.ts';
import { Refreshes, useChanges, useQuery } from './live.ts';
import { FleetPage } from './pages/fleet.tsx';
import { PoliciesPage } from './pages/policies.tsx';
import { PolicyPage } from './pages/policy.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { WorkloadPage } from './pages/workload.tsx';
import { WorkloadsPage } from './pages/workloads.tsx';
import { Header } from './parts/header.tsx';
import { Empty, Loaded } from './parts/states.tsx';
import { type Route, useRoute } from './route.ts';

function Page({ route: { page, query }, session }: { route: Route; session: Replies['session'] }) {
  // Someone who may not look everywhere starts in their own namespace.
  const namespace = query.namespace ?? (session.seesEverywhere ? undefined : session.namespaces[0]);
  const key = [query.kind, query.namespace, query.name].join('/');
  switch (page || (session.seesClusters ? 'fleet' : 'workloads')) {
    case 'fleet':
      return <FleetPage session={session} query={query} />;
    case 'workloads':
      return <WorkloadsPage session={session} query={{ ...query, namespace }} />;
    case 'workload':
      return <WorkloadPage key={key} query={query} />;
    case 'policies':
      return <PoliciesPage session={session} query={{ ...query, namespace }} />;
    case 'policy':
      return <PolicyPage key={key} query={query} />;
    default:
      return <Empty title="There is no such page" />;
  }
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
