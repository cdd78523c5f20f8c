apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  name: catalog
spec:
  type: ClusterSetIP
  ports:
    - { name: http, port: 80 } # the name is that of the exported Service's port
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: catalog-import
spec:
  resourceSelectors:
    - { apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport, name: catalog }
  placement:
    clusterAffinity:
      clusterNames: [member2]
