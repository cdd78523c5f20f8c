{{- $name := include "agent.name" . }}
{{- $labels := include "agent.labels" . }}
{{- $secret := .Values.existingSecret | default $name | quote }}
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: {{ quote .Release.Namespace }}
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
      # The file is read at the start, so a new one needs a new pod.
      annotations: {{ merge (dict "flotilla.dev/bootstrap-digest" (print .Values.bootstrap .Values.proxyUrl | sha256sum)) .Values.podAnnotations | toJson }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: agent
          image: {{ required "image is required: build the Dockerfile and push it" .Values.image | quote }}
          args:
            - agent
            - --bootstrap=/etc/flotilla/bootstrap
            - --cluster-name={{ .Values.clusterName }}
            - --agent-namespace={{ .Release.Namespace }}
            - --metrics-port=9090
            {{- with .Values.namespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
          env:
            # The image's would keep the credentials on a disk that goes with the pod.
            - { name: FLOTILLA_DATA_DIR, value: '' }
            - name: HTTPS_PROXY
              valueFrom:
                secretKeyRef: { name: {{ $secret }}, key: proxy, optional: true }
          ports:
            - { name: metrics, containerPort: 9090 }
          # It passes while the agent is cut off, which a restart would not cure.
          livenessProbe:
            httpGet: { path: /livez, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: bootstrap, mountPath: /etc/flotilla, readOnly: true }
      volumes:
        - name: bootstrap
          secret: { secretName: {{ $secret }}, defaultMode: 288 }
