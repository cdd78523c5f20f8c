import { closeSync, fstatSync, openSync, renameSync, writeSync } from 'node:fs';
import { exactTimestamp } from '@flotilla/base';
import type { Ports } from '@flotilla/runtime';
import type { ResourceAction } from './action.ts';
import type { Caller } from './caller.ts';

const MAX_FILE_BYTES = 100 << 20;

export interface AuditRecord {
  readonly caller: Caller;
  readonly action: ResourceAction;
  /** The path of a request, or the method of an RPC. */
  readonly uri: string;
  readonly source?: string;
  readonly isDryRun?: boolean;
  /** An HTTP status, or the name of a gRPC one. */
  readonly outcome: number | string;
}

export type Audit = (record: AuditRecord) => void;

/** Shaped like Kubernetes' audit events at the level `Metadata`: who did what to which object, and never its content. */
function eventOf({ caller, action, uri, source, isDryRun, outcome }: AuditRecord, now: number) {
  const userOf = ({ name, groups }: Caller) => ({ username: name, groups });
  const [resource, subresource] = action.resource.split('/');
  return {
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Event',
    level: 'Metadata',
    stage: 'ResponseComplete',
    stageTimestamp: exactTimestamp(now),
    requestURI: uri,
    verb: action.verb,
    user: userOf(caller.impersonator ?? caller),
    impersonatedUser: caller.impersonator && userOf(caller),
    sourceIPs: source && [source],
    objectRef: { apiGroup: action.group, resource, subresource, namespace: action.namespace, name: action.name },
    responseStatus: typeof outcome === 'number' ? { code: outcome } : { reason: outcome },
    annotations: isDryRun ? { 'flotilla.dev/dry-run': 'true' } : undefined,
  };
}

function appenderTo(path: string, signal: AbortSignal): (line: string) => void {
  const open = () => openSync(path, 'a', 0o600);
  let file = open();
  signal.addEventListener('abort', () => closeSync(file));
  return (line) => {
    if (fstatSync(file).size > MAX_FILE_BYTES) {
      const full = file;
      renameSync(path, `${path}.1`);
      file = open();
      closeSync(full);
    }
    writeSync(file, line);
  };
}

/** Appends JSON lines to a file, of which one full predecessor is kept, or with `-` to standard output. */
export function openAudit({ clock, log, tasks: { signal } }: Ports<'clock' | 'log' | 'tasks'>, path: string): Audit {
  const append = path === '-' ? (line: string) => void process.stdout.write(line) : appenderTo(path, signal);
  return (record) => {
    try {
      if (!signal.aborted) append(`${JSON.stringify(eventOf(record, clock.now()))}\n`);
    } catch (err) {
      log.error({ err }, 'cannot write the audit log');
    }
  };
}
