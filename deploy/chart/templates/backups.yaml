{{- /* `helm upgrade --reuse-values` leaves it out. */}}
{{- if and .Values.backups .Values.backups.enabled }}
{{- $name := printf "%s-backups" .Release.Name }}
{{- $labels := include "flotilla.labels" (list .Release "backups") }}
{{- if not .Values.backups.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
  # Backups outlive the release.
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.backups.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ .Values.backups.size | default "10Gi" | quote }} }
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  replicas: 1
  # One process at a time has the volume.
  strategy: { type: Recreate }
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: backups
          image: {{ quote .Values.image }}
          args:
            - schedule-backups
            - {{ printf "--host=%s" (ternary "::" "0.0.0.0" .Values.ipv6) | quote }}
            - --metrics-port=9090
            - --backup-dir=/var/lib/flotilla-backups
            {{- with .Values.backups.interval }}
            - {{ printf "--backup-interval=%v" . | quote }}
            {{- end }}
            {{- if hasKey .Values.backups "keep" }}
            - {{ printf "--backup-keep=%v" .Values.backups.keep | quote }}
            {{- end }}
          env:
            - { name: FLOTILLA_DATA_DIR, value: /var/lib/flotilla }
            # As variables, since it takes only those that are about Redis.
            {{- range $flag, $value := .Values.flags }}
            - { name: FLOTILLA_{{ $flag | upper | replace "-" "_" }}, value: {{ quote $value }} }
            {{- end }}
          ports:
            - { name: metrics, containerPort: 9090 }
          readinessProbe:
            httpGet: { path: /livez, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /livez, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ .Values.backups.resources | default .Values.resources | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: backups, mountPath: /var/lib/flotilla-backups }
            {{- range $index, $secret := .Values.secrets }}
            - { name: secret-{{ $index }}, mountPath: /etc/flotilla/{{ $secret }}, readOnly: true }
            {{- end }}
      volumes:
        - name: backups
          persistentVolumeClaim: { claimName: {{ .Values.backups.existingClaim | default $name | quote }} }
        {{- range $index, $secret := .Values.secrets }}
        - name: secret-{{ $index }}
          secret: { secretName: {{ quote $secret }}, defaultMode: 0440 }
        {{- end }}
{{- end }}
