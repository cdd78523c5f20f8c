apiVersion: v1
kind: Namespace
metadata:
  name: mail
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: mail
  namespace: mail
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: relay }
    - { apiVersion: v1, kind: ConfigMap, name: simulated-load }
  placement:
    clusterAffinity:
      clusterNames: [member1, member2]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
  namespace: mail
spec:
  replicas: 2
  selector:
    matchLabels: { app: relay }
  template:
    metadata:
      labels: { app: relay }
    spec:
      containers:
        - { name: smtp, image: example.com/smtp:1 }
---
# A simulated member makes pods only for the workloads that this names.
apiVersion: v1
kind: ConfigMap
metadata:
  name: simulated-load
  namespace: mail
data:
  pods.relay.cpu: 600m
  pods.relay.memory: 1Gi
