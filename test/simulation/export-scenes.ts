// Scenes for Remedies, exports and imports.
import { definitionNamed, DNS_READY, remedy, reportingDns, whileCondition } from '../support/exports.ts';
import { removing, scene } from './steps.ts';

const dns = remedy('dns', whileCondition(DNS_READY, 'Equal', 'False'));

export const EXPORT_SCENES = [
  scene('a remedy', dns, reportingDns('a', 'False'), removing(dns)),
  scene('a bundled definition is deleted', removing(definitionNamed('serviceexports'))),
];
