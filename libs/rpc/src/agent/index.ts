// What an agent and the gateway must agree on, and the agent's end of gRPC. Nothing here leads to the store.
export type * as wire from '../generated/messages.ts';
export { askingInterpreter, eitherInterpreter, fromJsonBytes, toJsonBytes } from '../questions.ts';
export { AGENT_TIME_HEADER } from './headers.ts';
export { AGENT_LIMITS } from './limits.ts';
export { type GatewayAccess, type GatewayLink, linkToGateway } from './link.ts';
export { Outbox } from './outbox.ts';
export { tunnelSocket } from './tunnel-socket.ts';
