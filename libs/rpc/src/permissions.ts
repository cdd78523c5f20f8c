// What each RPC takes, in the terms of RBAC. A method that is not listed is for the services alone.
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { BINDING_KINDS, bindingKindOf, ResourceBinding } from '@flotilla/kinds/binding';
import type { ObjectName } from '@flotilla/kube';
import type * as wire from './generated/messages.ts';
import {
  DeleteBinding,
  GetBinding,
  ListBindings,
  Match,
  type Method,
  RenderBinding,
  Schedule,
  ScheduleMany,
  WatchBindings,
} from './methods.ts';

type Needs<Request> = (request: Request) => ResourceAction[];

const onBinding =
  (...verbs: string[]) =>
  ({ namespace, name = '' }: Partial<ObjectName>) =>
    verbs.map((verb) => actionOn(verb, bindingKindOf({ namespace, name }), { namespace, name }));

const onBindings =
  (verb: string) =>
  ({ namespace }: { namespace?: string }) =>
    (namespace ? [ResourceBinding] : BINDING_KINDS).map((kind) => actionOn(verb, kind, { namespace }));

/** A submission may be a creation or an update. */
const scheduling: Needs<wire.ScheduleRequest> = ({ binding, dryRun }) =>
  onBinding(...(dryRun ? ['get'] : binding?.spec ? ['update', 'create'] : ['update']))(binding?.metadata ?? {});

const entry = <Request, Response>({ path }: Method<Request, Response>, needs: Needs<Request>) =>
  [path, needs as Needs<object>] as const;

export const PERMISSIONS = new Map([
  entry(Schedule, scheduling),
  entry(ScheduleMany, scheduling),
  entry(GetBinding, onBinding('get')),
  entry(ListBindings, onBindings('list')),
  entry(WatchBindings, onBindings('watch')),
  entry(DeleteBinding, onBinding('delete')),
  // These two also ask for the right to read the template, once they know which it is.
  entry(RenderBinding, onBinding('get')),
  entry(Match, () => []),
]);
