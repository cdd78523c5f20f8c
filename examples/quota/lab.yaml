apiVersion: v1
kind: Namespace
metadata:
  name: lab
---
apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata:
  name: budget
  namespace: lab
spec:
  overall: { requests.cpu: 4, limits.memory: 8Gi }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: everything
  namespace: lab
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment }
  placement:
    clusterAffinity:
      clusterNames: [member1, member2]
    replicaScheduling:
      replicaSchedulingType: Divided
