apiVersion: apps/v1
kind: Deployment
metadata:
  name: qelens
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "3000"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 180  # to finish a full queue
      securityContext:
        runAsNonRoot: true
        runAsUser: 1034  # BentoML's user
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: qelens
          image: qelens-bento
          env:
            - {name: BENTOML_HOST, value: 0.0.0.0}
            - {name: OMP_NUM_THREADS, value: "2"}
            - name: QELENS_API_KEY
              valueFrom:
                secretKeyRef: {name: qelens-api, key: key}
          ports:
            - {name: http, containerPort: 3000}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            failureThreshold: 36
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /livez, port: http}
            timeoutSeconds: 10
            periodSeconds: 30
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}  # until the Service has stopped sending requests
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 5Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: qelens
spec:
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: qelens
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: qelens}
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
