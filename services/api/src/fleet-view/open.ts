// From an HTTP request to one that the view can answer: who asks, of which clusters, and under which names.
import type { IncomingMessage } from 'node:http';
import type { EventEmitter } from 'node:events';
import { Cluster } from '@flotilla/kinds/cluster';
import { notFound } from '@flotilla/kube/kind';
import { commandOf, formOf, type RequestAccess } from '@flotilla/kube-server';
import type { Ports } from '@flotilla/runtime';
import { clusterProxyAction, type MemberProxy } from '../members/proxy.ts';
import { replyBudgets } from './budget.ts';
import { choiceOf } from './choice.ts';
import { needsPod } from './commands.ts';
import { membersAs } from './members.ts';
import { holderOf } from './named.ts';
import type { ViewRequest } from './request.ts';
import type { ViewRoute } from './route.ts';
import type { Source, Sources } from './sources.ts';

const NO_RESOURCE = { apiVersion: '', plural: '', name: '' };

export interface Incoming {
  readonly raw: IncomingMessage;
  readonly access: RequestAccess;
  readonly route: ViewRoute;
  /** The verb that it needs on the proxy. */
  readonly verb: string;
  /** The request lasts until this closes. */
  readonly connection: EventEmitter;
}

export interface OpenRequest extends ViewRequest {
  /** Finds the one cluster that the request goes on to. From then on it is audited and authorized as one to that cluster. */
  readonly findHolder: () => Promise<Source>;
}

export function requestOpener({ clock }: Ports<'clock'>, proxy: MemberProxy, sources: Sources) {
  const newBudget = replyBudgets();

  return ({ raw, access, route, verb, connection }: Incoming): OpenRequest => {
    const [{ caller }, { resource = NO_RESOURCE }] = [access, route];
    // `kubectl cp` takes a colon for the start of a file's path. No pod or cluster has an underscore in its name.
    const askedName = resource.plural === 'pods' ? resource.name.replace(/^([^:_]+)_/, '$1:') : resource.name;
    const { named, includes, name, isQualified, query } = choiceOf(askedName, route.query, sources.hasCluster);
    for (const cluster of named) {
      access.require(sources.rightTo(route, verb, caller, [cluster]));
      if (!sources.hasCluster(cluster)) throw notFound(Cluster, cluster);
    }

    let routedTo: string[] | undefined;
    const signal = proxy.whileAuthorized(raw, connection, () =>
      access.require(sources.rightTo(route, verb, caller, routedTo)),
    );
    const members = membersAs(proxy, caller, raw.headers['user-agent'], newBudget());
    signal.addEventListener('abort', () => members.release());
    const command = commandOf(raw);
    // Namespaces keep their names, which tools put into paths.
    const qualifiesAll = (route.type === 'fleet' || needsPod(command)) && resource.plural !== 'namespaces';
    const request: ViewRequest = {
      ...resource,
      name,
      query,
      command,
      form: formOf({ accept: raw.headers.accept ?? '' }),
      // An object is shown under the name by which it was asked for, since that is the one that the client looks for.
      isQualified: isQualified ?? qualifiesAll,
      hasCluster: sources.hasCluster,
      clock,
      members,
      signal,
      gaps: [],
      // A name that is ambiguous when it is read is so for a write too, even if only one copy may be written.
      sources: () =>
        sources
          .of(route, [verb, 'get'], caller)
          .filter(({ cluster }) => includes(cluster))
          // A cluster that is not Ready may still answer, which is worth the wait if its object is asked for.
          .map((source) => (isQualified ? { ...source, isReady: true } : source)),
    };

    async function findHolder(): Promise<Source> {
      const source = await holderOf(request, verb);
      routedTo = [source.cluster];
      access.note(clusterProxyAction(verb, source.cluster));
      access.require(sources.rightTo(route, verb, caller, routedTo));
      return source;
    }
    return { ...request, findHolder };
  };
}
