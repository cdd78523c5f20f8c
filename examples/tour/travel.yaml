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
