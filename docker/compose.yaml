# ./make-secrets && docker compose up --build --detach --scale worker=4
# Only the web server is published, and only on loopback. See docs/cluster.md.
name: veracity

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-storage-keys: &storage-keys
  AWS_ACCESS_KEY_ID: veracity
  AWS_SECRET_ACCESS_KEY: ${STORAGE_SECRET:?run ./make-secrets}

x-settings: &settings
  <<: *storage-keys
  AWS_ENDPOINT_URL: http://storage:8333
  AWS_ALLOW_HTTP: "true"
  PGPASSWORD: ${POSTGRES_PASSWORD:?run ./make-secrets}
  VERACITY_ARCHIVE_URL: s3://veracity/archive
  VERACITY_DATABASE_URL: postgresql://veracity@postgres:5432/veracity
  VERACITY_REDIS_URL: redis://:${VALKEY_PASSWORD:?run ./make-secrets}@valkey:6379
  VERACITY_SEARCH_SEARXNG_URL: http://searxng:8080
  VERACITY_FETCH_CONTACT: "${CONTACT:-}"
  VERACITY_WORKERS_COUNT: "1" # scale containers, not processes

# These keep nothing that matters in their homes, so they have no volumes.
x-veracity: &veracity
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment: *settings
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  depends_on:
    postgres: {condition: service_healthy}
    storage: {condition: service_healthy}
    valkey: {condition: service_healthy}

services:
  web:
    <<: *veracity
    command: [serve, --only, web]
    environment:
      <<: *settings
      VERACITY_WEB_TOKEN: ${WEB_TOKEN:?run ./make-secrets}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/api/health')"]
      start_period: 30s

  crawler:
    <<: *veracity
    command: [serve, --only, crawler]

  worker:
    <<: *veracity
    command: [serve, --only, worker]
    deploy:
      replicas: 2

  reconciler:
    <<: *veracity
    command: [serve, --only, reconciler]

  scheduler:
    <<: *veracity
    command: [serve, --only, scheduler]

  # Everything in it can be rebuilt from the database, so it saves nothing.
  valkey:
    <<: *service
    image: valkey/valkey:9
    command: [valkey-server, --save, "", --maxmemory-policy, noeviction, --requirepass, "${VALKEY_PASSWORD:?run ./make-secrets}"]
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?run ./make-secrets}
    healthcheck:
      test: [CMD-SHELL, "valkey-cli ping | grep -q PONG"]
      interval: 5s

  postgres:
    <<: *service
    image: postgres:18
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: veracity
      POSTGRES_DB: veracity
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./make-secrets}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=veracity]
      interval: 5s
      start_period: 60s

  # Its master, volume and filer ports ask for no password, so only S3 listens beyond the container.
  storage:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment: *storage-keys
    stop_grace_period: 30s
    volumes: ["storage:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 60s

  searxng:
    <<: *service
    image: searxng/searxng:latest # old releases stop working as search engines change
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?run ./make-secrets}
    volumes: ["./searxng.yml:/etc/searxng/settings.yml:ro"]

volumes:
  postgres:
  storage:
