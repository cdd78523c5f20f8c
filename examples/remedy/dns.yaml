apiVersion: remedy.karmada.io/v1alpha1
kind: Remedy
metadata:
  name: dns
spec:
  decisionMatches:
    - clusterConditionMatch:
        conditionType: ServiceDomainNameResolutionReady
        operator: Equal
        conditionStatus: 'False'
  actions: [TrafficControl]
