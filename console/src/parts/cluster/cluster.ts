import type { Replies } from '../../api.ts';

export interface OfCluster {
  readonly cluster: Replies['clusters']['items'][number];
}
