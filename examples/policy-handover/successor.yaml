apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: shop-new
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: shop }
  placement:
    clusterAffinity:
      clusterNames: [member2]
