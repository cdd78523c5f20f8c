import type { KubeObject, ObjectReference } from './object.ts';

/** Something to tell people about an object. It is recorded as a Kubernetes Event. */
export interface KubeEvent {
  readonly type: 'Normal' | 'Warning';
  readonly about: KubeObject;
  /** A second object that it concerns, such as the cause. */
  readonly related?: ObjectReference;
  readonly reason: string;
  readonly message: string;
}

const eventOf =
  (type: KubeEvent['type']) =>
  (about: KubeObject, reason: string, message: string): KubeEvent => ({ type, about, reason, message });

export const normalEvent = eventOf('Normal');
export const warningEvent = eventOf('Warning');
