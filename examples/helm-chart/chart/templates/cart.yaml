apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
spec:
  replicas: 2
  selector:
    matchLabels: { app: cart }
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - { name: main, image: 'nginx:1.27' }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: cart
  annotations:
    flotilla.dev/status: LeastReady
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: cart }
