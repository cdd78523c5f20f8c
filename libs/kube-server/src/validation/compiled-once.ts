/** Compiles a part of a schema the first time that it is used. One that does not compile is left to the members. */
export function compiledOnce<T>(compile: (source: string) => T): (owner: object, source: string) => T | undefined {
  const compiled = new WeakMap<object, T | undefined>();
  return (owner, source) => {
    if (!compiled.has(owner)) {
      try {
        compiled.set(owner, compile(source));
      } catch {
        compiled.set(owner, undefined);
      }
    }
    return compiled.get(owner);
  };
}
