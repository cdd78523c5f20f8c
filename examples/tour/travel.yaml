# The namespace of the tour's applications. Its clusters are tainted, so that nothing else goes there.
apiVersion: v1
kind: Namespace
metadata:
  name: travel
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: everywhere
  namespace: travel
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment }
    - { apiVersion: v1, kind: ConfigMap }
  placement:
    clusterAffinity: { clusterNames: [east, west, edge] }
    clusterTolerations: [{ key: tour, operator: Exists }]
---
apiVersion: search.karmada.io/v1alpha1
kind: ResourceRegistry
metadata:
  name: travel
spec:
  targetCluster: { clusterNames: [east, west, edge] }
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, namespace: travel }
  limits: { objects: 100, bytes: 1Mi }
---
# An agent tells its member the names of those who may use the proxy. With this, the console's link sees pods on edge.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: edge-proxy-reader
rules:
  - { apiGroups: [cluster.karmada.io], resources: [clusters/proxy], resourceNames: [edge], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: edge-console-link
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edge-proxy-reader }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: User, name: 'flotilla:console' }
