import type { MethodDefinition } from '@grpc/grpc-js';
import { fromJSON, type PackageDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import type * as wire from './generated/messages.ts';
import protos from './generated/protos.json';

export type Method<Request, Response> = MethodDefinition<Request, Response>;

export type ServiceName = `flotilla.v1.${'Scheduler' | 'Binding' | 'Detector' | 'Interpreter' | 'Gateway' | 'Search'}`;

const definitions = fromJSON(protos.messages as object, { longs: Number, enums: String });

export const methodsOf = (service: ServiceName) => definitions[service] as ServiceDefinition;

/** Our files and the health service's, in the wrapping that the reflection service reads them from. */
export const reflectedFiles = (): PackageDefinition => ({
  all: {
    format: 'Protocol Buffer 3 EnumDescriptorProto',
    type: {},
    fileDescriptorProtos: protos.descriptors.map((descriptor) => Buffer.from(descriptor, 'base64')),
  },
});

const method = <Request, Response>(service: ServiceName, name: string) =>
  methodsOf(service)[name] as unknown as Method<Request, Response>;

export const Schedule = method<wire.ScheduleRequest, wire.ScheduleResponse>('flotilla.v1.Scheduler', 'Schedule');
export const ScheduleMany = method<wire.ScheduleRequest, wire.ScheduleResponse>(
  'flotilla.v1.Scheduler',
  'ScheduleMany',
);
export const Interpret = method<wire.InterpretRequest, wire.InterpretResponse>('flotilla.v1.Interpreter', 'Interpret');
export const Match = method<wire.MatchRequest, wire.MatchResponse>('flotilla.v1.Detector', 'Match');
export const GetBinding = method<wire.BindingGetRequest, wire.BindingGetResponse>('flotilla.v1.Binding', 'Get');
export const ListBindings = method<wire.BindingListRequest, wire.BindingListResponse>('flotilla.v1.Binding', 'List');
export const WatchBindings = method<wire.BindingWatchRequest, wire.BindingWatchResponse>(
  'flotilla.v1.Binding',
  'Watch',
);
export const DeleteBinding = method<wire.BindingDeleteRequest, wire.BindingDeleteResponse>(
  'flotilla.v1.Binding',
  'Delete',
);
export const RenderBinding = method<wire.BindingRenderRequest, wire.BindingRenderResponse>(
  'flotilla.v1.Binding',
  'Render',
);
export const Enroll = method<wire.EnrollRequest, wire.EnrollResponse>('flotilla.v1.Gateway', 'Enroll');
export const Sync = method<wire.SyncRequest, wire.SyncResponse>('flotilla.v1.Gateway', 'Sync');
export const Tunnel = method<wire.TunnelRequest, wire.TunnelResponse>('flotilla.v1.Gateway', 'Tunnel');
export const Dial = method<wire.DialRequest, wire.DialResponse>('flotilla.v1.Gateway', 'Dial');
export const ListCached = method<wire.SearchListRequest, wire.SearchListResponse>('flotilla.v1.Search', 'List');
export const InspectRegistry = method<wire.SearchInspectRequest, wire.SearchInspectResponse>(
  'flotilla.v1.Search',
  'Inspect',
);
