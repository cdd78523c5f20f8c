// What kubectl says that it is running, in its header `Kubectl-Command`.

export const isLogs = (command: string): boolean => command.endsWith(' logs');

/** It acts on a running pod. Given a workload or a Service, it lists the pods by its selector and picks one. */
export const needsPod = (command: string): boolean => / (logs|exec|attach|port-forward|cp)$/.test(command);
