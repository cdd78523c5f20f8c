// What the checks go by. Times are in milliseconds since 1970, and a clock's offset is from the clock of the api that answers.
import type { RotationPhase } from '@flotilla/base';

/** Why some facts could not be had. */
export interface Fault {
  readonly fault: string;
  /** It does answer, but too late. */
  readonly isSlow?: boolean;
}

export interface RedisFacts {
  /** The fields of INFO. */
  readonly info: Readonly<Record<string, string>>;
  /** INFO lacks it, and a managed Redis may refuse CONFIG. */
  readonly appendfsync?: string;
  /** Likewise. */
  readonly replTimeoutSeconds?: number;
  /** `--redis-wait-replicas`. */
  readonly leastReplicas: number;
  /** Why every write would be refused now. */
  readonly refusal?: string;
  /** Only of a Redis in the data directory. */
  readonly diskWarning?: string;
  readonly clockOffsetMs?: number;
}

export interface ServiceFacts {
  readonly name: string;
  /** Each of its partitions has a holder. */
  readonly available: boolean;
  /** One of an earlier release reports neither its version nor its time. */
  readonly replicas: readonly {
    readonly instance: string;
    readonly lag: number;
    readonly version?: string;
    readonly clockOffsetMs?: number;
  }[];
}

/** What a process that takes scheduled backups reports. */
export interface BackupFacts {
  readonly directory: string;
  readonly intervalMs: number;
  readonly startedAt: number;
  readonly newest?: { readonly takenAt: number; readonly bytes: number };
  /** Of its last attempt. */
  readonly failure?: string;
}

export interface Lifetime {
  readonly expiresAt: number;
  readonly lifetimeMs: number;
}

export interface CertificateFacts extends Lifetime {
  readonly role: 'authority' | 'serving' | 'client-authority' | 'kubeconfig-authority' | 'kubeconfig-user';
}

export interface RotationFacts {
  /** As `flotilla rotate` names it. */
  readonly subject: string;
  readonly phase: RotationPhase;
}

/** Something that Flotilla does on a member. */
export interface Right {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly subresource?: string;
  /** Without it, in every namespace. */
  readonly namespace?: string;
  readonly name?: string;
}

export interface NeededRight extends Right {
  readonly purpose: 'delivery' | 'room' | 'quotas' | 'autoscalers' | 'renewal' | 'proxy';
}

/** What a member has just answered. */
export interface MemberFacts {
  readonly denied: readonly NeededRight[];
  /** How many rights were left when the limit on access reviews was reached. */
  readonly unasked: number;
  readonly clockOffsetMs?: number;
  readonly agentClockOffsetMs?: number;
}

export interface AgentFacts {
  readonly awaitsApproval: boolean;
  readonly version?: string;
  readonly lastContactAt?: number;
  /** The grace period, after which its cluster is no longer Ready. */
  readonly maxSilenceMs: number;
  readonly certificate?: Lifetime;
}

export interface ClusterFacts {
  readonly name: string;
  readonly health: 'Ready' | 'NotResponding' | 'NotReady' | 'Recovering';
  /** The result of its last probe. */
  readonly probe?: string;
  readonly member: MemberFacts | Fault;
  /** For a Pull cluster. */
  readonly agent?: AgentFacts;
  /** For a Push cluster whose tokens someone has to renew. */
  readonly tokenWarning?: { readonly reason: string; readonly message: string };
}

export interface Facts {
  readonly now: number;
  /** Of the api that answers. */
  readonly version: string;
  /** Nothing if the store is in memory. */
  readonly redis?: RedisFacts | Fault;
  readonly backups: { readonly areExpected: boolean; readonly schedules: readonly BackupFacts[] } | Fault;
  readonly services: readonly ServiceFacts[] | Fault;
  readonly certificates: readonly CertificateFacts[];
  readonly rotations?: readonly RotationFacts[];
  readonly clusters: readonly ClusterFacts[];
}

/** Of the machine that runs the command. */
export interface LocalFacts {
  readonly now: number;
  readonly certificates: readonly CertificateFacts[];
  /** Nothing if the api has not answered. */
  readonly clockOffsetMs?: number;
}
