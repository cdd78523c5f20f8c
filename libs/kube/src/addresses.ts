// IP addresses, as Kubernetes writes them.
import ipaddr from 'ipaddr.js';

const MAX_ADDRESS_LENGTH = 45;

/** Nothing for text that is no IP address. */
export function familyOf(text: string): 'IPv4' | 'IPv6' | undefined {
  if (text.length > MAX_ADDRESS_LENGTH || text.includes('%')) return undefined;
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) return 'IPv4';
  return ipaddr.IPv6.isValid(text) ? 'IPv6' : undefined;
}

/** Whether an IP address means something else on each machine. */
export const isLocalAddress = (address: string): boolean =>
  ['unspecified', 'loopback', 'linkLocal', 'multicast'].includes(ipaddr.process(address).range());

/** A CIDR. IPv4 is counted within IPv6, so that any two can be compared. */
export interface AddressRange {
  readonly cidr: string;
  readonly first: bigint;
  readonly size: bigint;
}

function rangeOf(cidr: string): AddressRange[] {
  if (!ipaddr.isValidCIDR(cidr)) return [];
  const [address, bits] = ipaddr.parseCIDR(cidr);
  const isShort = address instanceof ipaddr.IPv4;
  const bytes = (isShort ? address.toIPv4MappedAddress() : address).toByteArray();
  const [value, size] = [bytes.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n), (isShort ? 32 : 128) - bits];
  return [{ cidr, first: (value >> BigInt(size)) << BigInt(size), size: 1n << BigInt(size) }];
}

export const byFirstAddress = (a: AddressRange, b: AddressRange): number =>
  Number(a.first - b.first) || Number(b.size - a.size);

/** The fewest ranges that have the same addresses, in order. It leaves out text that is no CIDR. */
export function mergedRanges(cidrs: readonly string[]): AddressRange[] {
  const merged: AddressRange[] = [];
  for (let range of cidrs.flatMap(rangeOf).sort(byFirstAddress)) {
    let last = merged.at(-1);
    if (last && range.first < last.first + last.size) continue;
    while (last?.size === range.size && (last.first ^ range.first) === range.size) {
      const cidr = last.cidr.replace(/\d+$/, (bits) => String(Number(bits) - 1));
      range = { cidr, first: last.first, size: 2n * last.size };
      merged.pop();
      last = merged.at(-1);
    }
    merged.push(range);
  }
  return merged;
}
