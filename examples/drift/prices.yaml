apiVersion: v1
kind: ConfigMap
metadata:
  name: prices
  annotations:
    flotilla.dev/drift: report
    flotilla.dev/drift-ignore: data.currency
data:
  currency: EUR
  discount: '10'
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: prices
spec:
  resourceSelectors:
    - { apiVersion: v1, kind: ConfigMap, name: prices }
  placement:
    clusterAffinity:
      clusterNames: [member1]
