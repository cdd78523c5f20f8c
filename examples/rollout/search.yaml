apiVersion: flotilla.dev/v1alpha1
kind: RolloutPolicy
metadata:
  name: search
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: search }
  stages:
    - name: canary
      clusterAffinity: { clusterNames: [member1] }
      soak: 2s
      deadline: 5s
    - name: everywhere
      maxConcurrent: 1
      requiresApproval: true
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: search
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: search }
  placement:
    replicaScheduling: { replicaSchedulingType: Divided }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  replicas: 3
  selector:
    matchLabels: { app: search }
  template:
    metadata:
      labels: { app: search }
    spec:
      containers:
        - { name: main, image: 'nginx:1.27' }
