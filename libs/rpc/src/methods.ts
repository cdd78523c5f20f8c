import { fromJSON, type PackageDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import type { InterpretRequest__Output as InterpretRequest } from './generated/flotilla/v1/InterpretRequest.ts';
import type { InterpretResponse__Output as InterpretResponse } from './generated/flotilla/v1/InterpretResponse.ts';
import type { ScheduleRequest__Output as ScheduleRequest } from './generated/flotilla/v1/ScheduleRequest.ts';
import type { ScheduleResponse__Output as ScheduleResponse } from './generated/flotilla/v1/ScheduleResponse.ts';
import protos from './generated/protos.json';
import type { Method } from './transport.ts';

export type { InterpretRequest, InterpretResponse, ScheduleRequest, ScheduleResponse };
export type ServiceName = 'flotilla.v1.Scheduler' | 'flotilla.v1.Interpreter';

// With no defaults filled in, a decoded message has the shape of Karmada's JSON.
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

export const Schedule = methodsOf('flotilla.v1.Scheduler').Schedule as Method<ScheduleRequest, ScheduleResponse>;
export const Interpret = methodsOf('flotilla.v1.Interpreter').Interpret as Method<InterpretRequest, InterpretResponse>;
