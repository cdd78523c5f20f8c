apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
spec:
  replicas: 2
  selector:
    matchLabels: { app: catalog }
  template:
    metadata:
      labels: { app: catalog }
    spec:
      containers:
        - name: server
          image: nginx:1.27
---
apiVersion: v1
kind: Service
metadata:
  name: catalog
spec:
  selector: { app: catalog }
  ports:
    - { name: http, port: 80 }
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  name: catalog
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: catalog-export
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: catalog }
    - { apiVersion: v1, kind: Service, name: catalog }
    - { apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceExport, name: catalog }
  placement:
    clusterAffinity:
      clusterNames: [member1]
