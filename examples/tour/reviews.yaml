# An override breaks one copy.
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata:
  name: reviews-trial
  namespace: travel
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: reviews }
  overrideRules:
    - targetCluster: { clusterNames: [west] }
      overriders:
        imageOverrider:
          - { component: Tag, operator: replace, value: broken }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reviews
  namespace: travel
spec:
  replicas: 2
  selector:
    matchLabels: { app: reviews }
  template:
    metadata:
      labels: { app: reviews }
    spec:
      containers:
        - name: main
          image: registry.example/reviews:2.1
