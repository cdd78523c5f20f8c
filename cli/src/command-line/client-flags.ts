// The flags of any command that asks the API, whichever folder it is in.
import type { Option } from 'commander';
import { flag } from './flag.ts';

export const kubeconfigFlags = [
  flag('--kubeconfig <file>', "the control plane's kubeconfig (default: $KUBECONFIG or ~/.kube/config)"),
  flag('--context <name>', 'the context to use in it'),
];

export const outputFlag = (...moreForms: string[]): Option =>
  flag('-o, --output <form>', 'print it in this form').choices(['json', 'yaml', ...moreForms]);
