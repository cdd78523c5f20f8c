# The policy that was meant for it has the wrong apiVersion, so a wider one takes it. An override breaks one copy.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: cart
spec:
  resourceSelectors:
    - { apiVersion: apps/v1beta1, kind: Deployment, name: cart }
  placement:
    clusterAffinity: { clusterNames: [member3] }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: front-ends
spec:
  resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      labelSelector:
        matchLabels: { tier: front }
  placement:
    clusterAffinity: { clusterNames: [member1, member2] }
    replicaScheduling: { replicaSchedulingType: Divided }
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata:
  name: trial
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: cart }
  overrideRules:
    - targetCluster: { clusterNames: [member2] }
      overriders:
        imageOverrider:
          - { component: Tag, operator: replace, value: broken }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  labels: { tier: front }
spec:
  replicas: 6
  selector:
    matchLabels: { app: cart }
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - { name: main, image: 'nginx:1.27' }
