{{- $_ := required "flags.redis is required: the chart runs no Redis" .Values.flags.redis }}
{{- range $service, $settings := .Values.services }}
{{- $name := printf "%s-%s" $.Release.Name $service }}
{{- $labels := include "flotilla.labels" (list $.Release $service) }}
{{- $port := include "flotilla.port" $service }}
{{- $host := printf "%s.%s" $name $.Release.Namespace }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  replicas: {{ $settings.replicas }}
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
      annotations: {{ toJson $.Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      # The links to a Service named flotilla would set FLOTILLA_PORT.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ $labels }}
      securityContext:
        runAsNonRoot: true
        # The image's user, by number, since a kubelet cannot tell that a name is not root.
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $service }}
          image: {{ required "image is required: build the Dockerfile and push it" $.Values.image | quote }}
          args:
            - serve
            - {{ $service }}
            - {{ printf "--host=%s" (ternary "::" "0.0.0.0" $.Values.ipv6) | quote }}
            - --metrics-port=9090
            {{- if $port }}
            - --tls-names={{ concat (list $name $host (print $host ".svc") (print $host ".svc.cluster.local")) $.Values.tlsNames | join "," }}
            {{- end }}
            {{- if and $port (ne $service "api") }}
            # The services find each other by their leases, and a pod's name does not resolve.
            - --advertise={{ ternary "[$(POD_IP)]" "$(POD_IP)" $.Values.ipv6 }}:{{ $port }}
            {{- end }}
            {{- if eq $service "gateway" }}
            # Unless the flags below say otherwise.
            - --gateway-address={{ $host }}.svc:{{ $port }}
            {{- end }}
            {{- if and (eq $service "api") $.Values.backups $.Values.backups.enabled }}
            - --expect-backups=true
            {{- end }}
            {{- range $flag, $value := $.Values.flags }}
            - {{ printf "--%s=%v" $flag $value | quote }}
            {{- end }}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
            - { name: FLOTILLA_DATA_DIR, value: /var/lib/flotilla }
            # The flags again, for `kubectl exec ... flotilla backup`. As variables alone, a misspelt one would go unnoticed.
            {{- range $flag, $value := $.Values.flags }}
            - { name: FLOTILLA_{{ $flag | upper | replace "-" "_" }}, value: {{ quote $value }} }
            {{- end }}
          ports:
            - { name: metrics, containerPort: 9090 }
            {{- if $port }}
            - { name: main, containerPort: {{ $port }} }
            {{- end }}
          # The port opens once the cache is filled.
          startupProbe:
            httpGet: { path: /livez, port: metrics }
            periodSeconds: 2
            failureThreshold: 150
          # It passes while Redis is away, which a restart would not cure.
          livenessProbe:
            httpGet: { path: /livez, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if $port }}
          # Its Service needs a moment to stop sending to it.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
          resources: {{ $settings.resources | default $.Values.resources | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/flotilla }
            - { name: credentials, mountPath: /var/lib/flotilla/credentials, readOnly: true }
            {{- range $index, $secret := $.Values.secrets }}
            - { name: secret-{{ $index }}, mountPath: /etc/flotilla/{{ $secret }}, readOnly: true }
            {{- end }}
      volumes:
        # For the kubeconfig that the api writes.
        - name: data
          emptyDir: {}
        - name: credentials
          secret: { secretName: {{ quote $.Values.credentials }}, defaultMode: 0440 }
        {{- range $index, $secret := $.Values.secrets }}
        - name: secret-{{ $index }}
          secret: { secretName: {{ quote $secret }}, defaultMode: 0440 }
        {{- end }}
{{- end }}
