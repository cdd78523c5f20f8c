apiVersion: autoscaling.karmada.io/v1alpha1
kind: CronFederatedHPA
metadata: { name: office-hours }
spec:
  scaleTargetRef: { apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, name: storefront }
  rules:
    - { name: open, schedule: 0 8 * * MON-FRI, timeZone: Europe/Berlin, targetMinReplicas: 6 }
    - { name: close, schedule: 0 18 * * MON-FRI, timeZone: Europe/Berlin, targetMinReplicas: 2 }
