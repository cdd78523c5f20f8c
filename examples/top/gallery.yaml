apiVersion: v1
kind: Namespace
metadata:
  name: gallery
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: gallery
  namespace: gallery
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: thumbs }
    - { apiVersion: v1, kind: ConfigMap, name: simulated-load }
  placement:
    clusterAffinity:
      clusterNames: [member1, member2]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - { targetCluster: { clusterNames: [member1] }, weight: 1 }
          - { targetCluster: { clusterNames: [member2] }, weight: 2 }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: thumbs
  namespace: gallery
spec:
  replicas: 3
  selector:
    matchLabels: { app: thumbs }
  template:
    metadata:
      labels: { app: thumbs }
    spec:
      containers:
        - { name: resize, image: example.com/resize:1 }
        - { name: proxy, image: example.com/proxy:1 }
---
# Stands in for real traffic. Each simulated member that gets it reports these totals.
apiVersion: v1
kind: ConfigMap
metadata:
  name: simulated-load
  namespace: gallery
data:
  pods.thumbs.cpu: '4'
  pods.thumbs.memory: 8Gi
  pods.thumbs.requests_per_second: '60'
  object.namespaces.gallery.uploads_per_second: '5'
  external.images_waiting: '120'
