export { type Snapshot, SNAPSHOT_KINDS, snapshotKindOf, templateIn } from './kind.ts';
