import type { ListProps } from '../parts/controls.tsx';
import { Title } from '../parts/states.tsx';
import { linkTo } from '../route.ts';

export function ClusterPage({ query: { name = '' } }: ListProps) {
  return (
    <>
      <Title text={name} above={<a href={linkTo('fleet')}>Fleet</a>} />
    </>
  );
}
