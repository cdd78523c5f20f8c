# The release's second revision, which waits for approval.
apiVersion: v1
kind: ConfigMap
metadata:
  name: booking-settings
  namespace: travel
  labels: { release: booking }
data:
  holdMinutes: '20'
  seatMaps: 'on'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: booking
  namespace: travel
  labels: { release: booking }
spec:
  replicas: 2
  selector:
    matchLabels: { app: booking }
  template:
    metadata:
      labels: { app: booking }
    spec:
      containers:
        - name: main
          image: registry.example/booking:1.5
