import { stringAt } from '@flotilla/base/json';
import type { Overrider } from '@flotilla/kinds/override-policy';
import type { KubeObject } from '@flotilla/kube';
import type { Budget } from './budget.ts';
import { containersOf } from './containers.ts';
import { editAt, readAt } from './pointer.ts';

type ImageOverrider = Overrider<'imageOverrider'>;

/** A first segment is a registry if it could be a host. There is no default. */
const IMAGE = /^(?:(localhost|[^/.:]*[.:][^/]*)\/)?([^:@]+)(?::([^@/]+))?(?:@(.+))?$/;
const TAG_AND_DIGEST = /^(?:(\w[\w.-]{0,127})(?:@|$))?([A-Za-z][\w+.-]*:[0-9a-fA-F]{32,})?$/;

export function overriddenImage(image: string, { component, operator, value = '' }: ImageOverrider): string {
  const [, registry = '', repository, tag = '', digest = ''] = IMAGE.exec(image) ?? [];
  if (repository === undefined) throw new Error('it is not an image reference');
  const changed = (part: string) => (operator === 'add' ? part + value : operator === 'replace' ? value : '');
  const parts = { registry, repository, tag, digest };

  if (component === 'Registry') parts.registry = changed(registry);
  if (component === 'Repository') parts.repository = changed(repository);
  if (component === 'Tag') {
    // The old digest would outrank a new tag, so it stays only with the old tag.
    const [valid, newTag = '', newDigest = ''] = TAG_AND_DIGEST.exec(changed(tag || digest)) ?? [];
    if (valid === undefined) return image;
    parts.tag = newTag;
    parts.digest = newDigest || (newTag !== '' && newTag === tag ? digest : '');
  }
  const prefixed = (mark: string, part: string) => part && mark + part;
  const name = [parts.registry, parts.repository].filter(Boolean).join('/');
  return name + prefixed(':', parts.tag) + prefixed('@', parts.digest);
}

export function overrideImages(object: KubeObject, overrider: ImageOverrider, budget: Budget): KubeObject {
  const pointers = overrider.predicate
    ? [overrider.predicate.path]
    : containersOf(object, budget).flatMap(({ pointer, container }) =>
        stringAt(container, 'image') ? `${pointer}/image` : [],
      );
  return pointers.reduce((result, pointer) => {
    const image = readAt(result, pointer);
    if (typeof image !== 'string') throw new Error(`${pointer} is not text`);
    budget.spend('text', image.length);
    return editAt(result, pointer, { type: 'replace', value: overriddenImage(image, overrider) }, budget);
  }, object);
}
