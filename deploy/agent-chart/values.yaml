# Required. The control plane's image.
image: ''
imagePullSecrets: []

# Required. The name under which this cluster joins.
clusterName: ''

# The text of a bootstrap file: --set-file bootstrap=FILE
bootstrap: ''
# An HTTP proxy by which the agent dials out.
proxyUrl: ''
# In place of those two, a Secret of yours with the keys `bootstrap` and, if need be, `proxy`.
existingSecret: ''

# Rights to these namespaces only, which must exist. With none, it has rights to the whole cluster.
namespaces: []

# One leads, and the others take over within 15 s.
replicas: 1

resources:
  requests: { cpu: 50m, memory: 128Mi }

podAnnotations: {}
nodeSelector: {}
tolerations: []
