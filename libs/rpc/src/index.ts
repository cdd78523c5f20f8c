// Both ends of gRPC, the methods of the protos, and the client of the interpreter.
export * from './grpc-client.ts';
export * from './grpc-server.ts';
export * from './in-process.ts';
export * from './interpreter-client.ts';
export * from './interpreter.ts';
export * from './methods.ts';
export * from './questions.ts';
export * from './transport.ts';
export type * as wire from './generated/messages.ts';
export * from './requests.ts';
