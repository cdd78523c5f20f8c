import { collectionPath } from '../support/api.ts';
import { realMember } from '../support/real-member.ts';

export async function realFleet({ defer, progress }) {
  progress('starting three members');
  return Promise.all([1, 2, 3].map(() => realMember(defer, { 'authorization-mode': 'RBAC' })));
}

/** Gives, for a name and a generation, when every member has such a copy in the namespace of `like`. */
export async function watchArrivals(members, like) {
  const [awaited, path] = [new Map(), collectionPath(like)];
  async function watch(member, version) {
    for await (const { type, object } of member.stream(`${path}?watch=true&resourceVersion=${version}`)) {
      if (type === 'ERROR') throw new Error(object.message);
      awaited.get(`${object.metadata.name} ${object.metadata.generation}`)?.(member);
    }
  }
  const lists = await Promise.all(members.map((member) => member.call('GET', path)));
  const failure = Promise.all(members.map((member, index) => watch(member, lists[index].metadata.resourceVersion)));
  return (name, generation = 1) => {
    const reached = new Set();
    const arrival = new Promise((resolve) =>
      awaited.set(`${name} ${generation}`, (member) => reached.add(member).size === members.length && resolve()),
    );
    return Promise.race([failure, arrival]);
  };
}
