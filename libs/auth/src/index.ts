export * from './access.ts';
export * from './certificates.ts';
export * from './credentials.ts';
