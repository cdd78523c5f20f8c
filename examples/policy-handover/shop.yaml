apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: shop-old
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: shop }
  placement:
    clusterAffinity:
      clusterNames: [member1]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: main
          image: nginx:1.27
