# Evicts from any cluster that is not Ready. A policy's clusterTolerations can put that off.
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata:
  name: evict-when-not-ready
spec:
  addOnConditions:
    - { conditionType: Ready, operator: NotIn, statusValues: ['True'] }
  removeOnConditions:
    - { conditionType: Ready, operator: In, statusValues: ['True'] }
  taints:
    - { key: flotilla.dev/not-ready, effect: NoExecute }
