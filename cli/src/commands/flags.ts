// The flags that several clients take.
import type { Option } from 'commander';
import { flag, repeatedFlag } from '../command-line/flag.ts';

export const kubeconfigFlags = [
  flag('--kubeconfig <file>', "the control plane's kubeconfig (default: $KUBECONFIG or ~/.kube/config)"),
  flag('--context <name>', 'the context to use in it'),
];

export const workloadFlags = [
  flag('-n, --namespace <name>', "the workload's namespace (default: the kubeconfig's)"),
  ...kubeconfigFlags,
];

export const allNamespacesFlag = flag('-A, --all-namespaces', 'in every namespace');

export const defaultNamespaceFlag = flag(
  '-n, --namespace <name>',
  "for objects that name none (default: the kubeconfig's)",
);

export const outputFlag = (...moreForms: string[]): Option =>
  flag('-o, --output <form>', 'print it in this form').choices(['json', 'yaml', ...moreForms]);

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
