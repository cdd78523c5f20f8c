{{- range $service, $settings := .Values.services }}
{{- $labels := include "flotilla.labels" (list $.Release $service) }}
{{- with include "flotilla.port" $service }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}-{{ $service }}
  labels: {{ $labels }}
  annotations: {{ $settings.annotations | default dict | toJson }}
spec:
  type: {{ $settings.type | default "ClusterIP" }}
  selector: {{ $labels }}
  ports:
    - { name: tls, port: {{ . }}, targetPort: main }
{{- end }}
{{- end }}
