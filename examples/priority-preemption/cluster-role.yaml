apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: reader-first
spec:
  resourceSelectors:
    - { apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: reader }
  priority: 5
  placement:
    clusterAffinity:
      clusterNames: [member1]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: reader-second
spec:
  resourceSelectors:
    - { apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: reader }
  priority: 4
  preemption: Always
  placement:
    clusterAffinity:
      clusterNames: [member2]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reader
rules:
  - { apiGroups: [''], resources: [pods], verbs: [get] }
