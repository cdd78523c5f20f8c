{{- $name := include "agent.name" . }}
{{- $labels := include "agent.labels" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: {{ quote .Release.Namespace }}
  name: {{ $name }}
  labels: {{ $labels }}
{{- $kind := ternary "ClusterRole" "Role" (empty .Values.namespaces) }}
{{- range $home := ternary (list "") (prepend .Values.namespaces .Release.Namespace | uniq) (empty .Values.namespaces) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- with $home }}
  namespace: {{ quote . }}
  {{- end }}
  name: {{ $name }}
  labels: {{ $labels }}
rules:
  {{- if or (not $home) (has $home $.Values.namespaces) }}
  - { apiGroups: ['*'], resources: ['*'], verbs: ['*'] }
  {{- else }}
  # For its credentials, its saved Works and its election.
  - { apiGroups: [''], resources: [secrets], verbs: [get, list, watch, create, update, delete] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update] }
  {{- end }}
  {{- if not $home }}
  - { nonResourceURLs: ['*'], verbs: [get] }
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- with $home }}
  namespace: {{ quote . }}
  {{- end }}
  name: {{ $name }}
  labels: {{ $labels }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, namespace: {{ quote $.Release.Namespace }}, name: {{ $name }} }
{{- end }}
