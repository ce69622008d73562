# From the project's root: docker build -f docker/Dockerfile -t veracity .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/veracity \
    && /opt/veracity/bin/pip install --no-cache-dir --constraint constraints.txt ".[cluster]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/veracity --shell /usr/sbin/nologin veracity
COPY --from=build /opt/veracity /opt/veracity
# A published port reaches only a server that listens on every address. There, it refuses to start without a token.
ENV PATH=/opt/veracity/bin:$PATH \
    VERACITY_HOME=/var/lib/veracity \
    VERACITY_WEB_HOST=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/veracity
EXPOSE 8000
ENTRYPOINT ["veracity"]
CMD ["serve"]
