apiVersion: search.karmada.io/v1alpha1
kind: ResourceRegistry
metadata:
  name: inventory
spec:
  targetCluster: {}
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, namespace: default }
    - { apiVersion: v1, kind: Node }
  limits: { objects: 10000, bytes: 64Mi }
