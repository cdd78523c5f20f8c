// The flags that several clients take.
import type { Option } from 'commander';
import { kubeconfigFlags } from '../command-line/client-flags.ts';
import { flag, repeatedFlag } from '../command-line/flag.ts';

export { kubeconfigFlags, outputFlag } from '../command-line/client-flags.ts';

export const workloadFlags = [
  flag('-n, --namespace <name>', "the workload's namespace (default: the kubeconfig's)"),
  ...kubeconfigFlags,
];

export const allNamespacesFlag = flag('-A, --all-namespaces', 'in every namespace');

export const defaultNamespaceFlag = flag(
  '-n, --namespace <name>',
  "for objects that name none (default: the kubeconfig's)",
);

export const fileFlags = (what: string, { required = false } = {}): Option[] => [
  repeatedFlag(
    '-f, --filename <source>',
    `${what}: a file, a directory, a URL, or - for standard input`,
  ).makeOptionMandatory(required),
  flag('-R, --recursive', "also read a directory's subdirectories"),
];

export const podFlags = [
  repeatedFlag('--cluster <name>', 'only on this cluster'),
  flag('-l, --selector <labels>', 'only pods with these labels'),
  ...workloadFlags,
];
