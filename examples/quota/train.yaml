apiVersion: apps/v1
kind: Deployment
metadata:
  name: train
  namespace: lab
spec:
  replicas: 6
  selector:
    matchLabels: { app: train }
  template:
    metadata:
      labels: { app: train }
    spec:
      containers:
        - name: main
          image: nginx:1.27
          resources:
            requests: { cpu: 500m }
            limits: { memory: 256Mi }
