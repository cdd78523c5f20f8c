import type { KubeObject } from './object.ts';

/** Something to tell people about an object. It becomes a Kubernetes Event. */
export interface Notice {
  readonly type: 'Normal' | 'Warning';
  readonly about: KubeObject;
  readonly reason: string;
  readonly message: string;
}

const noticeOf =
  (type: Notice['type']) =>
  (about: KubeObject, reason: string, message: string): Notice => ({ type, about, reason, message });

export const notice = noticeOf('Normal');
export const warning = noticeOf('Warning');
