import type { Caller } from '@flotilla/auth';
import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Schema } from '@flotilla/kube/schema';
import type { Ports, StorageCaps } from '@flotilla/runtime';
import type { Operation } from '@flotilla/store';

export type ServerPorts = Ports<'objects' | 'cache' | 'clock' | 'newUid' | 'tasks' | 'log' | 'metrics' | 'whyNotReady'>;

/** One attempt of a client's to create or change an object, other than through its status. */
export interface Write {
  readonly kind: Kind;
  readonly draft: KubeObject;
  readonly stored: KubeObject | undefined;
  readonly manager: string;
  readonly warn: (message: string) => void;
}

export interface CompletedWrite {
  readonly object: KubeObject;
  /** Committed in the same transaction. If one of them loses a race, the write is attempted again. */
  readonly alongside?: readonly Operation[];
}

export interface AcceptedWrite {
  readonly kind: Kind;
  readonly object: KubeObject;
  readonly caller: Caller;
  /** The object has just been created, and not by a dry run. */
  readonly isNew: boolean;
}

/** What a server that embeds this one decides. */
export interface Customization {
  /** What is served before any CustomResourceDefinition is added. */
  readonly kinds: readonly Kind[];
  /** Gives what is to be stored of what a client has sent, or throws for a reason that the kind's own rules cannot see. */
  readonly admitWrite?: (
    kind: Kind,
    draft: KubeObject,
    stored: KubeObject | undefined,
    caller: Caller,
  ) => Promise<KubeObject>;
  /** Has the last word on a write, after `admitWrite`. It may throw too. */
  readonly completeWrite?: (write: Write) => CompletedWrite | Promise<CompletedWrite>;
  /** A schema to read what was sent by, if the kind's own is too narrow for it. */
  readonly widenSchema?: (kind: Kind, sent: unknown, warn: Write['warn']) => Promise<Schema | undefined>;
  /** Whether this part of an object is filled in later, so that it cannot be judged yet. */
  readonly isPlaceholder?: (object: KubeObject, value: unknown) => boolean;
  /** Whether the server installed this definition itself. A client may create or apply its own over it. */
  readonly isReplaceable?: (definition: KubeObject) => boolean;
  /** More writes, for the same commit as a client's update. */
  readonly alongWith?: (kind: Kind, draft: KubeObject, stored: KubeObject) => Promise<Operation[]>;
  /** Keeps each create and update within what its namespace may store. */
  readonly storageCaps?: StorageCaps;
  /** Runs once a client's write is stored, or has passed its dry run. It gives warnings for the client. */
  readonly afterWrite?: (write: AcceptedWrite) => Promise<string[]>;
  /** Objects that a list has besides those that are stored. */
  readonly alsoListed?: (request: ResourceRequest) => Promise<KubeObject[]>;
  /** Sees what a list answers, and may add warnings. */
  readonly afterList?: (request: ResourceRequest, items: readonly KubeObject[]) => void;
  /** Throws to refuse a client's deletion of this object. */
  readonly checkDelete?: (object: KubeObject, caller: Caller) => void;
}

/** A request for an object or a collection. */
export interface ResourceRequest {
  readonly ports: ServerPorts;
  readonly customization: Customization;
  readonly caller: Caller;
  /** Throws unless the caller may still do what was asked, or may do it by this other verb. */
  readonly require: (verb?: string) => void;
  /** Gives the audit log the name of an object that is being created. */
  readonly noteName: (name: string) => void;
  readonly noteDryRun: () => void;
  /** It is one of a long run of writes. */
  readonly isBulk: boolean;
  readonly userAgent: string;
  /** What kubectl says that it is running, and the id of that run. Other clients leave them empty. */
  readonly kubectl: { readonly command: string; readonly session: string };
  readonly kind: Kind;
  /** What the body is read by, if not the kind's schema. */
  readonly schema?: Schema;
  readonly namespace?: string;
  /** Empty for a collection. */
  readonly name: string;
  readonly subresource?: string;
  readonly query: URLSearchParams;
  readonly accept: string;
  readonly contentType: string;
  readonly body: Buffer;
  /** Sent back in Warning headers. */
  readonly warnings: Set<string>;
}

export interface Reply {
  readonly code: number;
  readonly body: unknown;
}
