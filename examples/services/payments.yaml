apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments
spec:
  replicas: 2
  selector:
    matchLabels: { app: payments }
  template:
    metadata:
      labels: { app: payments }
    spec:
      containers:
        - name: server
          image: nginx:1.27
          ports:
            - { name: http, containerPort: 80 }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: payments
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: payments }
  placement:
    clusterAffinity:
      clusterNames: [member1, member2]
---
# The Service needs no policy.
apiVersion: v1
kind: Service
metadata:
  name: payments
spec:
  selector: { app: payments }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: networking.karmada.io/v1alpha1
kind: MultiClusterService
metadata:
  name: payments
spec:
  types: [CrossCluster]
  providerClusters: [{ name: member1 }, { name: member2 }]
  consumerClusters: [{ name: member3 }]
