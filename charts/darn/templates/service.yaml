apiVersion: v1
kind: Service
metadata: {{- include "darn.metadata" . | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "darn.serviceLabels" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
{{- if gt (int .Values.replicaCount) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "darn.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "darn.serviceLabels" . | nindent 6 }}
{{- end }}
