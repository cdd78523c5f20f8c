// The lines of a commit in the log, as commit.lua writes them.

/** The revisions that name the parts of one version of an object. */
export interface Version {
  readonly revision: number;
  readonly spec: number;
  readonly status?: number;
}

export interface LoggedWrite {
  readonly collection: string;
  readonly key: string;
  readonly revision: number;
  readonly isBulk: boolean;
  readonly before?: Version;
  readonly after?: Version;
}

const LINE = /^(\S+) (\w) (\S+) (\S+) (\S+) (\S+) (.*)$/s;

function versionAt(revision: number, specAge = '-', statusAge = '-'): Version | undefined {
  if (specAge === '-') return undefined;
  const [spec, status] = [revision - Number(specAge), statusAge === '-' ? undefined : revision - Number(statusAge)];
  return { revision: Math.max(spec, status ?? 0), spec, status };
}

export const writesIn = (previous: number, lines: string): LoggedWrite[] =>
  (lines ? lines.split('\n') : []).map((line, index) => {
    const [, collection = '', lane, oldSpec, oldStatus, spec, status, key = ''] = LINE.exec(line) ?? [];
    const revision = previous + index + 1;
    return {
      collection,
      key: JSON.parse(key) as string,
      revision,
      isBulk: lane === 'b',
      before: versionAt(revision, oldSpec, oldStatus),
      after: versionAt(revision, spec, status),
    };
  });
