# A quota with room for one of its two workloads.
apiVersion: v1
kind: Namespace
metadata:
  name: forecast
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: everything
  namespace: forecast
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment }
  placement:
    clusterAffinity: { clusterNames: [east, west] }
    clusterTolerations: [{ key: tour, operator: Exists }]
    replicaScheduling: { replicaSchedulingType: Divided }
---
apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata:
  name: budget
  namespace: forecast
spec:
  overall: { requests.cpu: 8, requests.memory: 32Gi }
  staticAssignments:
    - { clusterName: east, hard: { requests.cpu: 4 } }
    - { clusterName: west, hard: { requests.cpu: 4 } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demand
  namespace: forecast
spec:
  replicas: 7
  selector:
    matchLabels: { app: demand }
  template:
    metadata:
      labels: { app: demand }
    spec:
      containers:
        - name: main
          image: registry.example/demand:0.9
          resources: { requests: { cpu: 1, memory: 2Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: backfill
  namespace: forecast
spec:
  replicas: 9
  selector:
    matchLabels: { app: backfill }
  template:
    metadata:
      labels: { app: backfill }
    spec:
      containers:
        - name: main
          image: registry.example/demand:0.9
          resources: { requests: { cpu: 1, memory: 1Gi } }
