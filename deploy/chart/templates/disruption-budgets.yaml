{{- range $service, $_ := .Values.services }}
{{- $labels := include "flotilla.labels" (list $.Release $service) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $.Release.Name }}-{{ $service }}
  labels: {{ $labels }}
spec:
  maxUnavailable: 1
  # No pod is ready while Redis is away, and that must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ $labels }}
{{- end }}
