apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: pools
spec:
  resourceSelectors:
    - { apiVersion: example.com/v1, kind: Pool }
  placement:
    replicaScheduling: { replicaSchedulingType: Divided }
