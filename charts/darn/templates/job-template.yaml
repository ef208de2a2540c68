apiVersion: v1
kind: ConfigMap
metadata: {{- include "darn.metadata" . | nindent 2 }}
data:
  job.json: | {{- include "darn.job" . | fromYaml | toPrettyJson | nindent 4 }}
