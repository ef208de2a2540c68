apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "darn.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
---
# Jobs run as this one, which has no role.
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "darn.jobMetadata" . | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "darn.jobMetadata" . | nindent 2 }}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, delete]}
  # To say why a Job does not start, or was killed.
  - {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "darn.jobMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "darn.name" . }}-repair}
subjects:
  - {kind: ServiceAccount, name: {{ include "darn.name" . }}, namespace: {{ quote .Release.Namespace }}}
