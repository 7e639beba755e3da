# The components, for NVIDIA GPUs: the CPU image with PyTorch's default build, which brings CUDA's
# libraries with it. The node supplies the driver.
ARG CPU_IMAGE
FROM $CPU_IMAGE

USER 0
RUN pip uninstall --yes torch && PIP_NO_CACHE_DIR=1 infra/install.sh
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 1000
