# The MLflow server and its storage. Apply it in the namespace where pipelines run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [server.yaml, storage.yaml]
labels:
  - pairs: {app.kubernetes.io/name: qelens-mlflow}
    includeSelectors: true
configMapGenerator:
  - name: qelens  # read by the pipelines' steps
    literals: ["QELENS_REGISTRY=http://qelens-mlflow:5000"]
    options: {disableNameSuffixHash: true}
images:
  - name: qelens
    newName: registry.example.org/qelens  # your build of infra/Dockerfile
    newTag: set-me
