FROM python:3.11-slim

# Which build of torch to install: cpu, or a CUDA one such as cu130.
ARG TORCH_BACKEND=cpu

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt uv \
    && uv pip install --system --no-cache --compile-bytecode --torch-backend "$TORCH_BACKEND" \
        --constraints /source/constraints.txt /source \
    && useradd --create-home forecue \
    && install --directory --owner forecue /data

USER forecue
# Fitted models and downloaded speech models outlive a container here.
ENV FORECUE_HOME=/data HF_HOME=/data/huggingface
VOLUME /data
ENTRYPOINT ["forecue"]
CMD ["worker"]
