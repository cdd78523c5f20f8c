# A release. The tour approves its first revision, and then applies booking-next.yaml.
apiVersion: flotilla.dev/v1alpha1
kind: RolloutPolicy
metadata:
  name: booking
  namespace: travel
spec:
  together: true
  settle: 500ms
  labelSelector:
    matchLabels: { release: booking }
  stages:
    - name: canary
      clusterAffinity: { clusterNames: [east] }
    - name: production
      clusterAffinity: { clusterNames: [west] }
      requiresApproval: true
    - name: edge
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata:
  name: local-mirror
  namespace: travel
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: booking }
  overrideRules:
    - targetCluster: { clusterNames: [edge] }
      overriders:
        imageOverrider:
          - { component: Registry, operator: replace, value: mirror.edge.example }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: booking-settings
  namespace: travel
  labels: { release: booking }
data:
  holdMinutes: '15'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: booking
  namespace: travel
  labels: { release: booking }
spec:
  replicas: 2
  selector:
    matchLabels: { app: booking }
  template:
    metadata:
      labels: { app: booking }
    spec:
      containers:
        - name: main
          image: registry.example/booking:1.4
