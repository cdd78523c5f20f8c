{{- define "agent.name" -}}
flotilla-agent-{{ required "clusterName is required" .Values.clusterName }}
{{- end }}

{{- define "agent.labels" -}}
{{ dict "app.kubernetes.io/name" "flotilla-agent" "app.kubernetes.io/instance" (toString .Values.clusterName) | toJson }}
{{- end }}
