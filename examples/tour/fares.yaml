# The tour changes the discount on west, as a person with kubectl would.
apiVersion: v1
kind: ConfigMap
metadata:
  name: fares
  namespace: travel
  annotations:
    flotilla.dev/drift: report
data:
  discount: '10'
