apiVersion: example.com/v1
kind: Pool
metadata:
  name: workers
spec:
  size: 6
  cpuEach: 250m
