# A minimal definition, in place of the one that OpenKruise installs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clonesets.apps.kruise.io
spec:
  group: apps.kruise.io
  scope: Namespaced
  names: { kind: CloneSet, plural: clonesets }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.labelSelector
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: clonesets
spec:
  resourceSelectors:
    - { apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: clonesets.apps.kruise.io }
  placement: {}
