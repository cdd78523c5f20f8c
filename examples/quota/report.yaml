apiVersion: apps/v1
kind: Deployment
metadata:
  name: report
  namespace: lab
spec:
  replicas: 4
  selector:
    matchLabels: { app: report }
  template:
    metadata:
      labels: { app: report }
    spec:
      containers:
        - name: main
          image: nginx:1.27
          resources:
            requests: { cpu: 500m }
            limits: { memory: 256Mi }
