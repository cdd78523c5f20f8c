// IP addresses, as Kubernetes writes them.
import ipaddr from 'ipaddr.js';

const LONGEST_ADDRESS = 45;

/** Nothing for text that is no IP address. */
export function familyOf(text: string): 'IPv4' | 'IPv6' | undefined {
  if (text.length > LONGEST_ADDRESS || text.includes('%')) return undefined;
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) return 'IPv4';
  return ipaddr.IPv6.isValid(text) ? 'IPv6' : undefined;
}

/** Whether an IP address means something else on each machine. */
export const isLocalAddress = (address: string): boolean =>
  ['unspecified', 'loopback', 'linkLocal', 'multicast'].includes(ipaddr.process(address).range());
