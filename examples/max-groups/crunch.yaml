apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: crunch
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: crunch }
  placement:
    clusterAffinity:
      clusterNames: [member1, member2]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: { dynamicWeight: AvailableReplicas }
    spreadConstraints:
      - { spreadByField: cluster, minGroups: 1, maxGroups: 2 }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: crunch
spec:
  replicas: 4
  selector:
    matchLabels: { app: crunch }
  template:
    metadata:
      labels: { app: crunch }
    spec:
      containers:
        - name: main
          image: nginx:1.27
          resources:
            requests: { cpu: 1 }
