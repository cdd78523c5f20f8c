{{- /* `helm upgrade --reuse-values` leaves it out. */}}
{{- if .Values.monitoring }}
{{- $name := printf "%s-flotilla" .Release.Name }}
{{- $own := dict "app.kubernetes.io/name" "flotilla" "app.kubernetes.io/instance" .Release.Name }}
{{- $labels := merge (dict) $own .Values.monitoring.labels | toJson }}
{{- if .Values.monitoring.podMonitor }}
---
# Not a ServiceMonitor: some services have no Service, and no pod is ready while Redis is away.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  selector:
    matchLabels: {{ toJson $own }}
  podMetricsEndpoints:
    - port: metrics
      # A quota's `namespace` is its own, and not the pod's.
      honorLabels: true
{{- end }}
{{- if .Values.monitoring.alerts }}
{{- $rules := .Files.Get "files/alerts.yaml" }}
{{- if .Values.monitoring.podMonitor }}
{{- /* The job's name is then known, and another release's api cannot stand in for this one's. */}}
{{- $rules = replace `job=~".*flotilla.*"` (printf `job="%s/%s"` .Release.Namespace $name) $rules }}
{{- end }}
{{- $spec := fromYaml $rules }}
{{- range $group := $spec.groups }}
{{- $kept := list }}
{{- range $rule := $group.rules }}
{{- with $.Values.monitoring.runbookUrl }}
{{- $_ := set $rule.annotations "runbook_url" (replace "docs/monitoring.md" . $rule.annotations.runbook_url) }}
{{- end }}
{{- if not (has $rule.alert $.Values.monitoring.disabledAlerts) }}
{{- $kept = append $kept $rule }}
{{- end }}
{{- end }}
{{- $_ := set $group "rules" $kept }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  # Grafana's sidecar looks for this label.
  labels: {{ merge (fromJson $labels) (dict "grafana_dashboard" "1") | toJson }}
data:
  flotilla.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
{{- end }}
