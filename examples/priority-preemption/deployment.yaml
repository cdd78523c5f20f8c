apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: cart-first
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: cart }
  priority: 5
  placement:
    clusterAffinity:
      clusterNames: [member1]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: cart-second
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: cart }
  priority: 4
  preemption: Always
  placement:
    clusterAffinity:
      clusterNames: [member2]
---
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
        - name: main
          image: nginx:1.27
