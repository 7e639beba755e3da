# The service, from a bento's image. It needs the Secret `qelens-api`, with a `key`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [service.yaml]
labels:
  - pairs: {app.kubernetes.io/name: qelens}
    includeSelectors: true
images:
  - name: qelens-bento
    newName: registry.example.org/qelens-ro-en  # from `bentoml containerize`
    newTag: set-me  # the bento's own version, never `latest`
