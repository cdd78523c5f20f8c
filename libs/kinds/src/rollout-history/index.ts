export { type Content, History, type Revision } from './kind.ts';
