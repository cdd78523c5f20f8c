# Required. No image is published: build the Dockerfile and push it.
image: ''
imagePullSecrets: []

# The Secret that holds the files which `flotilla init` makes.
credentials: flotilla-credentials

# More Secrets. Each is mounted at /etc/flotilla/NAME, for flags that name a file.
secrets: []

# Flags of `flotilla serve`, without their dashes, for every service.
flags:
  # Required. Whoever can read pods can read this, so give passwords as files.
  redis: ''
  # With false, a FederatedResourceQuota's spec.overall limits nothing but its assignments.
  enforce-quotas: true

# More names for the certificates, besides those of the Services.
tlsNames: []

# Set this where a pod's first address is IPv6.
ipv6: false

# Each may also have `resources`, and each that has a port the `type` and `annotations` of its Service.
services:
  api: { replicas: 2 }
  detector: { replicas: 2 }
  scheduler: { replicas: 2 }
  binding: { replicas: 2 }
  interpreter: { replicas: 2 }
  executor: { replicas: 2 }
  # For agents outside this cluster, give it a type, and set flags.gateway-address.
  gateway: { replicas: 2 }
  autoscaler: { replicas: 2 }
  network: { replicas: 2 }
  search: { replicas: 2 }

# There is no limit, because a service's memory grows with the objects that it caches.
resources:
  requests: { cpu: 100m, memory: 256Mi }

# One more pod, which takes backups on a schedule and keeps them on a volume. It may also have `resources`.
backups:
  enabled: false
  interval: 1h
  # How many of the newest. The volume needs room for one more.
  keep: 48
  size: 10Gi
  # Empty for the cluster's default.
  storageClass: ''
  # A PersistentVolumeClaim of yours, in place of the chart's.
  existingClaim: ''

# The first two need the Prometheus Operator. Without it, use the plain files in files/.
monitoring:
  podMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # For all three, such as the label by which your Prometheus selects them.
  labels: {}
  # Where your operators can read docs/monitoring.md. Each alert links to its section there.
  runbookUrl: ''
  # The names of alerts to leave out.
  disabledAlerts: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
