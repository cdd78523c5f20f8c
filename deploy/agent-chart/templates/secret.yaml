{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  namespace: {{ quote .Release.Namespace }}
  name: {{ include "agent.name" . }}
  labels: {{ include "agent.labels" . }}
stringData:
  bootstrap: {{ required "bootstrap is required: give --set-file bootstrap=FILE" .Values.bootstrap | toJson }}
  {{- with .Values.proxyUrl }}
  proxy: {{ toJson . }}
  {{- end }}
{{- end }}
