/** With 16 clients. A busy server accepts one connection in each turn, so a connection for each request could time out. */
export async function inParallel(count, action) {
  let next = 0;
  const client = async () => {
    while (next < count) await action(next++);
  };
  await Promise.all(Array.from({ length: 16 }, client));
}
