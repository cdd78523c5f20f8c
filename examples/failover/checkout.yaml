apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: checkout
  annotations:
    flotilla.dev/failback-after: 5s
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: checkout }
  placement:
    clusterAffinities:
      - { affinityName: primary, clusterNames: [member1] }
      - { affinityName: backup, clusterNames: [member2] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  replicas: 2
  selector:
    matchLabels: { app: checkout }
  template:
    metadata:
      labels: { app: checkout }
    spec:
      containers:
        - { name: main, image: 'nginx:1.27' }
