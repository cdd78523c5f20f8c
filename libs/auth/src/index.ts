// Who is calling, what they may do, the certificates and the audit log.
export * from './account-tokens.ts';
export * from './action.ts';
export * from './agent-certificates.ts';
export * from './audit.ts';
export * from './authorities.ts';
export * from './authority-files.ts';
export { bearerTokenIn, type RequestCredentials } from './authenticator.ts';
export * from './caller.ts';
export * from './certificates.ts';
export { CONSOLE_USER, newConsoleToken } from './console-token.ts';
export * from './credentials.ts';
export * from './escalation.ts';
export * from './auth.ts';
export type { Authorizer } from './authorizer.ts';
export * from './key-file.ts';
export * from './oidc.ts';
export * from './proxy-subjects.ts';
export * from './server-tls.ts';
