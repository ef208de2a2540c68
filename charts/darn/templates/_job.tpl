{{/* darn adds a name, a deadline, and the address and token with which the pod calls it back. */}}
{{- define "darn.job" -}}
apiVersion: batch/v1
kind: Job
metadata: {{- include "darn.jobMetadata" . | nindent 2 }}
spec:
  template:
    metadata:
      labels: {{- include "darn.jobLabels" . | nindent 8 }}
    spec:
      {{- include "darn.pod" . | nindent 6 }}
      serviceAccountName: {{ include "darn.name" . }}-repair
      # The pod's first process then reaps those that browsers leave.
      shareProcessNamespace: true
      {{- with .Values.jobs.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      nodeSelector: {{ toJson .Values.jobs.nodeSelector }}
      tolerations: {{ toJson .Values.jobs.tolerations }}
      containers:
        - name: repair
          image: {{ .Values.jobs.image | default (include "darn.image" .) | quote }}
          {{- include "darn.container" . | nindent 10 }}
          env: {{ toJson .Values.jobs.env }}
          resources: {{ include "darn.resources" .Values.jobs }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp, subPath: tmp}
            # Java goes by the user's own home, whatever HOME says.
            - {name: tmp, mountPath: /home/node, subPath: home}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: {{ .Values.jobs.tmpSize }}}}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: 512Mi}}
{{- end }}
