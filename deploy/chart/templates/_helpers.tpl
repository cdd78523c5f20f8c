{{/* The port that a service listens on by default. Some have none. */}}
{{- define "flotilla.port" -}}
{{ get (dict "api" 5443 "scheduler" 5444 "interpreter" 5445 "binding" 5446 "detector" 5447 "gateway" 5448 "search" 5449) . }}
{{- end }}

{{/* Takes the release and a service's name. */}}
{{- define "flotilla.labels" -}}
{{ dict "app.kubernetes.io/name" "flotilla" "app.kubernetes.io/instance" (first .).Name "app.kubernetes.io/component" (last .) | toJson }}
{{- end }}
