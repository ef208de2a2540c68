{{- define "darn.name" -}}
{{ ternary .Release.Name (printf "%s-darn" .Release.Name) (contains "darn" .Release.Name) | trunc 55 | trimSuffix "-" }}
{{- end }}

{{- define "darn.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "darn.jobNamespace" -}}
{{ .Values.jobs.namespace | default .Release.Namespace }}
{{- end }}

{{- define "darn.serviceLabels" -}}
app.kubernetes.io/name: darn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: service
{{- end }}

{{- define "darn.jobLabels" -}}
app.kubernetes.io/name: darn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: repair
{{- end }}

{{/* The name, namespace and labels of most objects. */}}
{{- define "darn.metadata" -}}
name: {{ include "darn.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "darn.serviceLabels" . | nindent 2 }}
{{- end }}

{{- define "darn.jobMetadata" -}}
name: {{ include "darn.name" . }}-repair
namespace: {{ include "darn.jobNamespace" . | quote }}
labels: {{- include "darn.jobLabels" . | nindent 2 }}
{{- end }}

{{/* What the pods of the service and of Jobs have in common. With darn.container, it meets the restricted Pod Security Standard. */}}
{{- define "darn.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "darn.container" -}}
command: [darn]
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* A container's resources, from values with resources and tmpSize. Unless they say otherwise, its ephemeral storage is
limited to tmpSize and 1Gi for logs. The request is set too, as it would otherwise be as large as the limit. */}}
{{- define "darn.resources" -}}
{{- $unit := get (dict "M" 1 "G" 1024 "T" 1048576) (regexFind "[MGT]" .tmpSize) }}
{{- $limit := printf "%dMi" (add 1024 (mul $unit (atoi (regexFind "[0-9]+" .tmpSize)))) }}
{{- $storage := dict "requests" (dict "ephemeral-storage" "1Gi") "limits" (dict "ephemeral-storage" $limit) }}
{{- toJson (merge (deepCopy (.resources | default dict)) $storage) }}
{{- end }}
