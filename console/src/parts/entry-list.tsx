import type { ComponentChildren, ComponentProps } from 'preact';
import type { Answer } from '../live.ts';
import { type ListProps, NamespacePicker, Pager } from './controls.tsx';
import { Loaded } from './states.tsx';

type PagerProps = ComponentProps<typeof Pager>;

interface Props<Item> extends ListProps, Pick<PagerProps, 'page'> {
  readonly label: string;
  readonly answer: Answer<PagerProps['shown'] & { readonly items: readonly Item[] }>;
  readonly empty: ComponentChildren;
  readonly children: (item: Item) => ComponentChildren;
}

/** A paged list that can be narrowed to a namespace. */
export const EntryList = <Item,>({ session, query, page, label, answer, empty, children }: Props<Item>) => (
  <>
    <div class="filters">
      <NamespacePicker session={session} query={query} />
    </div>
    <Loaded answer={answer}>
      {(shown) =>
        shown.total === 0 ? (
          empty
        ) : (
          <>
            <ul class="card entries" aria-label={label}>
              {shown.items.map((item: Item) => children(item))}
            </ul>
            <Pager page={page} query={query} shown={shown} />
          </>
        )
      }
    </Loaded>
  </>
);
