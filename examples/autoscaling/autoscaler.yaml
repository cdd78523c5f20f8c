apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: { name: storefront }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: storefront }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
  behavior:
    # The default is 300.
    scaleDown: { stabilizationWindowSeconds: 0 }
