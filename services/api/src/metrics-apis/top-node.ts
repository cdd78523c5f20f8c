// `kubectl top node` reads each node's size from /api/v1/nodes, and matches it to the usage by name. The Nodes here are
// templates, and members' nodes often share names. So that command alone is shown the members' nodes, as `CLUSTER:NAME`.
import { actionOn, type Authorizer } from '@flotilla/auth';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { type ExtensionApi, fieldFilterOf } from '@flotilla/kube-server';
import { readNodeSizes, RESOURCE_METRICS } from '@flotilla/members';
import { type Fleet, orNone } from './fleet.ts';
import { joined, theOnly, withQualifiedName } from './items.ts';
import { namedTargetOf } from './target.ts';

const { Node } = builtIn;

export const isTopNode = (command: string): boolean => command.endsWith(' top node');

export const nodesForTop = (fleet: Fleet, authorizer: Authorizer): ExtensionApi => ({
  apiVersion: Node.apiVersion,
  takes: ({ plural, namespace, subresource }, command) =>
    isTopNode(command) && plural === Node.plural && !namespace && !subresource,
  resources: () => [],
  async read(request) {
    const [target, isSelected] = [namedTargetOf(request), fieldFilterOf(request.query)];
    const { name, labelSelector } = target;
    // Any client can send the header, and the right to read Node templates is none to see the members'.
    const usage = { apiVersion: RESOURCE_METRICS, plural: Node.plural };
    authorizer.check(request.caller, actionOn(name ? 'get' : 'list', usage, request));
    const answers = await fleet.ask(request, target, (member, signal) => {
      const sizes = readNodeSizes(member, { path: [Node.plural], name, labelSelector }, signal);
      return name ? orNone(sizes) : sizes;
    });
    const items = joined(typeOf(Node), answers).filter(isSelected).map(withQualifiedName);
    return name ? theOnly(items, 'node', name) : { ...typeOf(Node), kind: 'NodeList', metadata: {}, items };
  },
});
