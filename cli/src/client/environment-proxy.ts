// HTTPS_PROXY, HTTP_PROXY and NO_PROXY, as kubectl reads them. undici's own reader knows no address ranges.
import { BlockList, isIP } from 'node:net';
import { FlotillaError } from '@flotilla/base';

const NEVER_PROXIED = ['localhost', '127.0.0.0/8', '::1'];

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
const withoutBrackets = (host: string) => host.replace(/^\[(.*)\]$/, '$1');

function isInRange(host: string, range: string): boolean {
  const [network = '', bits] = range.split('/');
  const maxBits = isIP(network) === 6 ? 128 : 32;
  if (!isIP(host) || !/^\d+$/.test(bits ?? '0') || Number(bits) > maxBits) return false;
  const addresses = new BlockList();
  addresses.addSubnet(network, Number(bits ?? maxBits), familyOf(network));
  return addresses.check(host, familyOf(host));
}

/** `example.com` covers itself and its subdomains, and `.example.com` only those. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === '*') return true;
  const [, written = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  const [host, pattern] = [withoutBrackets(hostname), withoutBrackets(written).replace(/^\*\./, '.')];
  if (isIP(pattern.split('/')[0] ?? '')) return isInRange(host, pattern);
  return pattern.startsWith('.') ? host.endsWith(pattern) : host === pattern || host.endsWith(`.${pattern}`);
}

/** The URL of the proxy through which this server is to be reached, if there is one. */
export function environmentProxyFor(
  server: string,
  variables = process.env,
  neverProxied = NEVER_PROXIED,
): string | undefined {
  const read = (name: string) => (variables[name] || variables[name.toLowerCase()] || '').trim();
  const url = new URL(server);
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const exceptions = read('NO_PROXY')
    .toLowerCase()
    .split(/[,\s]+/)
    .filter(Boolean);
  if (!read(name) || [...neverProxied, ...exceptions].some((entry) => covers(entry, url))) return undefined;
  // Names are always left to a SOCKS proxy to resolve, which is what socks5h asks for.
  const proxy = read(name).includes('://') ? read(name).replace(/^socks5h:/, 'socks5:') : `http://${read(name)}`;
  if (/^(https?|socks5):\/\//.test(proxy) && URL.canParse(proxy)) return proxy;
  throw new FlotillaError('BadRequest', `${name} must be an http, https or socks5 URL`);
}
