# The definition, and a policy that sends it to the members.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Pool, plural: pools }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: pool-definition
spec:
  resourceSelectors:
    - { apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: pools.example.com }
