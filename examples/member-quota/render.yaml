apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: render
  namespace: studio
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: render }
  placement:
    clusterAffinity:
      clusterNames: [member1, member2]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: { dynamicWeight: AvailableReplicas }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: render
  namespace: studio
spec:
  replicas: 8
  selector:
    matchLabels: { app: render }
  template:
    metadata:
      labels: { app: render }
    spec:
      containers:
        - name: main
          image: nginx:1.27
          resources:
            requests: { cpu: 250m }
            limits: { cpu: 500m }
