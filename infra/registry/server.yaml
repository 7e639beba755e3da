apiVersion: apps/v1
kind: Deployment
metadata:
  name: qelens-mlflow
spec:
  replicas: 1
  strategy: {type: Recreate}  # SQLite has one writer
  template:
    metadata:
      labels:
        sidecar.istio.io/inject: "false"  # pipeline steps are outside the mesh
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: qelens
          command:
            - mlflow
            - server
            - --host=0.0.0.0
            - --port=5000
            - --workers=1
            - --backend-store-uri=sqlite:////data/mlflow.db
            - --artifacts-destination=/data/artifacts
            - --allowed-hosts=qelens-mlflow:5000,localhost:*,127.0.0.1:*
          env:
            - {name: MLFLOW_DISABLE_TELEMETRY, value: "true"}
            - {name: MLFLOW_SERVER_ENABLE_JOB_EXECUTION, value: "false"}
            - {name: HOME, value: /tmp}
          ports:
            - {name: http, containerPort: 5000}
          startupProbe:
            httpGet: &health {path: /health, port: http}
            periodSeconds: 5
            failureThreshold: 36
          readinessProbe: {httpGet: *health, timeoutSeconds: 5}
          livenessProbe: {httpGet: *health, timeoutSeconds: 10, periodSeconds: 30}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: qelens-mlflow}}
        - {name: scratch, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: qelens-mlflow
spec:
  ports:
    - {name: http, port: 5000, targetPort: http}
---
# The server has no passwords, so only this namespace may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: qelens-mlflow
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: qelens-mlflow}
  ingress:
    - from:
        - podSelector: {}
