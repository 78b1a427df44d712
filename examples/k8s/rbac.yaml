# The minimum permissions for `ingot verify IMAGE --on k8s://ingot`. Apply this with kubectl apply -f.
# It binds a service account. To give a person access, add a subject to both bindings.
apiVersion: v1
kind: Namespace
metadata:
  name: ingot
  labels:
    # --sudo and --mount need "privileged", which gives anyone with this role root access to the nodes.
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: ingot, namespace: ingot}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: ingot, namespace: ingot}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, get, delete]}
  # exec needs "get" over WebSockets, and "create" over SPDY.
  - {apiGroups: [""], resources: [pods/exec], verbs: [create, get]}
  # Needed only to report why a pod does not start.
  - {apiGroups: [""], resources: [events], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: ingot, namespace: ingot}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ingot}
subjects:
  - {kind: ServiceAccount, name: ingot, namespace: ingot}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: ingot}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: ingot}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ingot}
subjects:
  - {kind: ServiceAccount, name: ingot, namespace: ingot}
