apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: qelens-mlflow
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
