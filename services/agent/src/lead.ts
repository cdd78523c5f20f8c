// All that an agent does while it holds the Lease.
import { backoff, isFinal, pause, Scope } from '@flotilla/base';
import { Controller, type ControllerHost, type ControllerSpec, keysOf, TimeSlice, watch } from '@flotilla/controller';
import { deliveryController, Member, Surveyor } from '@flotilla/delivery';
import { isToStop, manifestsOf } from '@flotilla/kinds/work';
import { isTerminating, typeKeyOf } from '@flotilla/kube';
import { Connection } from './connection.ts';
import { deletingOnlyInSession, deliveryContexts, workSourceOf } from './delivery-ports.ts';
import type { Term } from './election.ts';
import type { Identity } from './identity.ts';
import { openInterpreter } from './interpreter.ts';
import { Monitor } from './monitor.ts';
import type { Agent } from './ports.ts';
import { QuotaReporter } from './quota-reporter.ts';
import { Reporter } from './reporter.ts';
import { repairsController, savingController, withdrawalsController } from './works/controllers.ts';
import { Saved } from './works/saved.ts';
import { State } from './works/state.ts';

const TIDY_INTERVAL_MS = 2000;
const LEASE_POLL_MS = 200;
const MAX_BACKOFF_MS = 10_000;

async function load({ clock, log }: Agent, { signal }: Term, identity: Identity, saved: Saved): Promise<void> {
  for (let failures = 1; ; failures++) {
    try {
      await identity.load(signal);
      await saved.load();
      return;
    } catch (err) {
      if (isFinal(err) || signal.aborted) throw err;
      log.warn({ err }, 'cannot read what the agent has saved');
      await pause(clock, backoff(failures, MAX_BACKOFF_MS), signal);
    }
  }
}

function controllerStarter(agent: Agent, term: Term) {
  const timeSlice = new TimeSlice(agent.clock);
  return <Context>(spec: ControllerSpec<Context>, contextFor: ControllerHost<Context>['contextFor']) => {
    const host: ControllerHost<Context> = {
      ...agent,
      timeSlice,
      contextFor,
      accepts: () => true,
      isOwnWrite: () => false,
      catchUp: () => Promise.resolve(),
      whenReady: (signal) => (term.isCurrent() ? undefined : pause(agent.clock, LEASE_POLL_MS, signal)),
    };
    return new Controller(host, { ...spec, signal: term.signal });
  };
}

async function tidy({ clock, metrics }: Agent, member: Member, { works, withdrawals }: State): Promise<void> {
  while (!member.signal.aborted) {
    const manifests = [...works.values(), ...withdrawals.values()].flatMap(manifestsOf);
    member.tidy((type) => manifests.some((one) => typeKeyOf(one) === type));
    metrics.works.set(works.size);
    await pause(clock, TIDY_INTERVAL_MS, member.signal);
  }
}

/** An earlier leader's requests may still arrive, for any Work that it saved or that the first session begins with. */
function doubtInheritedWorks({ doubts, signal }: Member, { works }: State, { sessions }: Connection): void {
  const catchingUp = new Scope(signal);
  doubts.note(works.values());
  works.subscribe(({ after }) => after && doubts.note([after]), catchingUp.signal);
  sessions.subscribe(catchingUp.end, catchingUp.signal);
}

/** Ends with the term. */
export async function lead(agent: Agent, term: Term, identity: Identity): Promise<void> {
  const { clock, tasks, cluster, namespaces } = agent;
  const state = new State(cluster);
  const saved = new Saved(agent, term, state, () => identity.enrollment);
  await load(agent, term, identity, saved);

  const connection = new Connection(agent, term, identity, state);
  const client = deletingOnlyInSession(agent.connect(), connection);
  const member = new Member(cluster, client, clock, tasks, { works: state.works, namespaces });
  term.signal.addEventListener('abort', () => member.close());
  saved.doubts.subscribe((work) => member.doubts.note([work]));
  doubtInheritedWorks(member, state, connection);
  const reporter = new Reporter(agent, state, connection);
  const surveyor = new Surveyor(member);
  const quotaReporter = new QuotaReporter(agent, connection, surveyor.quotas);
  const monitor = new Monitor(agent, state, connection, identity, surveyor, quotaReporter);

  const start = controllerStarter(agent, term);
  const source = workSourceOf(state, monitor.clusters);
  const delivery = deliveryController({ member, source, ...openInterpreter(agent, state, connection) });
  const contextFor = deliveryContexts(agent, term, state, saved, reporter);
  const waitingForSession = () => keysOf(state.works.values().filter((work) => isTerminating(work) || isToStop(work)));
  start({ ...delivery, hints: [watch(connection.sessions).toAll(waitingForSession)] }, (key, deadline, lane) =>
    contextFor(key, deadline, lane === 'backlog'),
  );
  start(savingController(state, saved, monitor.clusters), () => ({}));
  start(withdrawalsController(state, saved, clock), () => ({}));
  start(repairsController(saved), () => ({}));

  // Delivery begins with the first probe. If the gateway answers, the saved Works have been brought up to date by then.
  tasks.spawn(connection.tried().then(() => monitor.run(term.signal)));
  tasks.spawn(reporter.run(term.signal));
  tasks.spawn(quotaReporter.run(term.signal));
  tasks.spawn(saved.watch());
  tasks.spawn(tidy(agent, member, state));
  await connection.run();
}
