# It follows a load that the tour varies, and edge calls it on the other two clusters.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: flights
  namespace: travel
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: flights }
  placement:
    clusterAffinity: { clusterNames: [east, west] }
    clusterTolerations: [{ key: tour, operator: Exists }]
    replicaScheduling: { replicaSchedulingType: Divided }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flights
  namespace: travel
spec:
  replicas: 2
  selector:
    matchLabels: { app: flights }
  template:
    metadata:
      labels: { app: flights }
    spec:
      containers:
        - name: main
          image: registry.example/flights:3.0
          ports: [{ name: http, containerPort: 8080 }]
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata:
  name: flights
  namespace: travel
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: flights }
  minReplicas: 2
  maxReplicas: 12
  metrics:
    - type: Pods
      pods:
        metric: { name: requests_per_second }
        target: { type: AverageValue, averageValue: 100 }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 0 }
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: CronFederatedHPA
metadata:
  name: mornings
  namespace: travel
spec:
  scaleTargetRef: { apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, name: flights }
  rules:
    - { name: rush, schedule: 0 7 * * MON-FRI, timeZone: Europe/Berlin, targetMinReplicas: 4 }
    - { name: calm, schedule: 0 10 * * MON-FRI, timeZone: Europe/Berlin, targetMinReplicas: 2 }
---
apiVersion: networking.karmada.io/v1alpha1
kind: MultiClusterService
metadata:
  name: flights
  namespace: travel
spec:
  types: [CrossCluster]
  providerClusters: [{ name: east }, { name: west }]
  consumerClusters: [{ name: edge }]
---
apiVersion: v1
kind: Service
metadata:
  name: flights
  namespace: travel
spec:
  selector: { app: flights }
  ports:
    - { name: http, port: 80, targetPort: http }
