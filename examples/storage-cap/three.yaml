apiVersion: v1
kind: ConfigMap
metadata:
  name: three
  namespace: scratch
data:
  key: '3'
