apiVersion: apps/v1
kind: Deployment
metadata: { name: storefront }
# It has no `replicas`, so applying it again does not undo the autoscaler.
spec:
  selector: { matchLabels: { app: storefront } }
  template:
    metadata: { labels: { app: storefront } }
    spec:
      containers:
        - name: main
          image: nginx:1.27
          resources: { requests: { cpu: 500m } }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: { name: storefront }
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: storefront }
  placement:
    clusterAffinity: { clusterNames: [member1, member2] }
    replicaScheduling: { replicaSchedulingType: Divided }
