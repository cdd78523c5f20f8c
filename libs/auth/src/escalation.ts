// Nobody may hand out more than they have.
import { FlotillaError } from '@flotilla/base';
import { jsonEqual, listAt, stringAt } from '@flotilla/base/json';
import { AccessToken } from '@flotilla/kinds/access-token';
import { Cluster } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { actionOn, describeAction } from './action.ts';
import type { Caller } from './caller.ts';
import { DEFAULT_ROLES, EVERYTHING } from './default-roles.ts';
import { type Gate, impersonating } from './gate.ts';
import { allows, grantsOf, type Rule } from './rules.ts';

/** The lists of a rule multiply, and checking them must not hold the server up. */
const MAX_GRANTS = 20_000;

function checkHolds(gate: Gate, caller: Caller, rules: readonly Rule[], namespace: string | undefined): void {
  const held = gate.rulesFor(caller, namespace);
  const refuse = (why: string) =>
    new FlotillaError(
      'Forbidden',
      `user "${caller.name}" is attempting to grant RBAC permissions not currently held: ${why}`,
    );
  let checked = 0;
  for (const rule of rules) {
    for (const action of grantsOf(rule, namespace)) {
      if (!held.some((one) => allows(one, action))) throw refuse(describeAction(action));
      if (++checked > MAX_GRANTS) {
        throw refuse(`there are more than ${MAX_GRANTS}, which takes the verb "escalate" or "bind"`);
      }
    }
  }
}

function checkRole(gate: Gate, caller: Caller, kind: Kind, role: KubeObject): void {
  if (gate.allows(caller, actionOn('escalate', kind, role.metadata))) return;
  // What an aggregate will come to hold cannot be known.
  checkHolds(
    gate,
    caller,
    role.aggregationRule ? EVERYTHING : (listAt(role, 'rules') as Rule[]),
    role.metadata.namespace,
  );
}

function checkBinding(gate: Gate, caller: Caller, binding: KubeObject): void {
  const { namespace } = binding.metadata;
  const name = stringAt(binding, 'roleRef', 'name');
  const kind = stringAt(binding, 'roleRef', 'kind') === 'ClusterRole' ? builtIn.ClusterRole : builtIn.Role;
  const binds = actionOn('bind', kind, { namespace, name });
  const rules = gate.directory.rulesBoundBy(binding);
  if (!rules) gate.check(caller, binds);
  else if (!gate.allows(caller, binds)) checkHolds(gate, caller, rules, namespace);
}

/** Throws if writing this would let the caller, or someone they name, do or see what the caller may not. */
export function checkEscalation(gate: Gate, caller: Caller, kind: Kind, draft: KubeObject, stored?: KubeObject): void {
  const changes = (read: (object: KubeObject) => unknown) => !stored || !jsonEqual(read(draft), read(stored));
  if (kind === builtIn.Role || kind === builtIn.ClusterRole) {
    // Storing a default role replaces it, which can take rights away.
    if (!stored && !kind.namespaced && DEFAULT_ROLES.has(draft.metadata.name)) {
      gate.check(caller, actionOn('update', kind, draft.metadata));
    }
    // Labels decide which aggregates a ClusterRole is part of.
    if (changes((role) => [role.rules, role.aggregationRule, !kind.namespaced && role.metadata.labels])) {
      checkRole(gate, caller, kind, draft);
    }
  } else if (kind === builtIn.RoleBinding || kind === builtIn.ClusterRoleBinding) {
    if (changes(({ roleRef, subjects }) => [roleRef, subjects])) checkBinding(gate, caller, draft);
  } else if (kind === AccessToken) {
    const { user, groups = [] } = (draft as AccessToken).spec;
    if (changes(({ spec }) => spec)) gate.check(caller, ...impersonating(user, groups));
  } else if (kind === Cluster) {
    // Whoever says where a Secret is sent can read it.
    const routeOf = (cluster: KubeObject) => {
      const { apiEndpoint, proxyURL, insecureSkipTLSVerification, secretRef, impersonatorSecretRef } = (
        cluster as Cluster
      ).spec;
      return { way: [apiEndpoint, proxyURL, insecureSkipTLSVerification], secrets: [secretRef, impersonatorSecretRef] };
    };
    const secrets = routeOf(draft).secrets.flatMap((name) => (name ? actionOn('get', builtIn.Secret, name) : []));
    if (changes(routeOf)) gate.check(caller, ...secrets);
  }
}
