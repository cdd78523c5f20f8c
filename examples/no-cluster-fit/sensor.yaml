apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: sensor
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: sensor }
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: { tier: edge }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sensor
spec:
  replicas: 2
  selector:
    matchLabels: { app: sensor }
  template:
    metadata:
      labels: { app: sensor }
    spec:
      containers:
        - name: main
          image: nginx:1.27
