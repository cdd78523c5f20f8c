import { useEffect, useState } from 'preact/hooks';
import { type ApiError, ask, type Replies } from '../api.ts';
import type { Answer } from '../live.ts';
import { Badge, toneOf } from '../parts/badge.tsx';
import { Findings } from '../parts/findings.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';

type Check = Replies['doctor']['checks'][number];

const TITLES: Record<Check['name'], string> = {
  api: 'API',
  redis: 'Redis',
  'redis-durability': "Redis's durability",
  'redis-memory': "Redis's memory",
  backups: 'Scheduled backups',
  services: 'Services',
  certificates: 'Certificates and tokens',
  clocks: 'Clocks',
  clusters: 'Clusters',
  'member-rights': 'Rights on members',
  agents: 'Agents',
};

/** Not on each change as other pages are, since it asks every member. */
function useChecks() {
  const [answer, setAnswer] = useState<Answer<Replies['doctor']>>({});
  const [isRunning, setRunning] = useState(true);
  useEffect(() => {
    if (!isRunning) return;
    const controller = new AbortController();
    void ask('doctor', {}, controller.signal)
      .then(
        (data) => ({ data }),
        (error: unknown) => ({ failure: error as ApiError }),
      )
      .then((next) => {
        if (controller.signal.aborted) return;
        setAnswer(next);
        setRunning(false);
      });
    return () => controller.abort();
  }, [isRunning]);
  return { answer, isRunning, run: () => setRunning(true) };
}

const Row = ({ check: { name, state, findings } }: { check: Check }) => (
  <li>
    <h2>{TITLES[name]}</h2>
    <span class={`badge ${toneOf(state)}`}>{state === 'Unknown' ? 'Could not check' : state}</span>
    {state === 'Passed' ? (
      <p class="muted">{findings[0]?.message}</p>
    ) : (
      <Findings findings={findings} label={`Findings: ${TITLES[name]}`} />
    )}
  </li>
);

export function DoctorPage() {
  const { answer, isRunning, run } = useChecks();
  return (
    <>
      <Title text="Doctor">{answer.data && <Badge state={answer.data.state} />}</Title>
      <div class="spread">
        <p class="muted">
          {answer.data && (
            <>
              Checked <Time at={answer.data.time} />.{' '}
            </>
          )}
          <code>flotilla doctor</code> makes the same checks.
        </p>
        <button type="button" aria-disabled={isRunning} onClick={run}>
          {isRunning ? 'Checking…' : 'Check again'}
        </button>
      </div>
      <Loaded answer={answer}>
        {({ checks }) => (
          <ul class="card checks" aria-label="Checks">
            {checks.map((check) => (
              <Row key={check.name} check={check} />
            ))}
          </ul>
        )}
      </Loaded>
    </>
  );
}
