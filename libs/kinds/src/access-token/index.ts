export { AccessToken, digestOfToken, nameInToken, tokenFor } from './kind.ts';
