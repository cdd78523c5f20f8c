/** The message that was written last for each reason. */
export const latestMessages = (events) =>
  Object.fromEntries(
    events
      .toSorted((a, b) => a.metadata.resourceVersion - b.metadata.resourceVersion)
      .map(({ reason, message }) => [reason, message]),
  );
