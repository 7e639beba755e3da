# The components and the MLflow server, for CPUs. docs/kubeflow.md has the command.
FROM python:3.14-slim-trixie

RUN apt-get update && apt-get install -y --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 qelens

# Components read params.yaml and bentofile.yaml from the working folder.
WORKDIR /app
COPY pyproject.toml constraints.txt README.md LICENSE params.yaml bentofile.yaml ./
COPY infra/install.sh infra/
COPY bentos bentos
COPY src src
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN PIP_NO_CACHE_DIR=1 infra/install.sh

ARG COMMIT
ENV QELENS_COMMIT=$COMMIT PYTHONUNBUFFERED=1
# Torch would start a thread for each of the node's cores, and a step asks for two.
ENV OMP_NUM_THREADS=2
USER 1000
