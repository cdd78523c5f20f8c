export { ENTRY_TYPES, type TimelineEntry, TimelinePage } from './kind.ts';
