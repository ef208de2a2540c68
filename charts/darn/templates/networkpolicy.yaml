{{- if .Values.jobs.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "darn.jobMetadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "darn.jobLabels" . | nindent 6 }}
  # Nothing comes in.
  policyTypes: [Ingress, Egress]
  egress:
    - to: {{ toJson .Values.jobs.networkPolicy.dns }}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Release.Namespace }}}
          podSelector:
            matchLabels: {{- include "darn.serviceLabels" . | nindent 14 }}
      ports: [{port: 8081}]
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 168.63.129.16/32, 169.254.0.0/16, 172.16.0.0/12,
              192.0.0.0/24, 192.168.0.0/16, 198.18.0.0/15, 224.0.0.0/3]
      ports: [{port: 80}, {port: 443}]
    {{- range .Values.allowPrivate }}
    {{- if contains "/" . }}
    - to: [{ipBlock: {cidr: {{ quote . }}}}]
    {{- end }}
    {{- end }}
    {{- range .Values.jobs.networkPolicy.extraEgress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
