# ./make-secrets && docker compose build && docker compose up -d. See docs/deployment.md.
name: eventsite

x-eventsite: &eventsite
  image: eventsite
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    DATABASE_URL: postgres://eventsite:${POSTGRES_PASSWORD:?run make-secrets}@postgis/eventsite
    CELERY_BROKER_URL: redis://:${VALKEY_PASSWORD:?run make-secrets}@valkey:6379/0
    EVENTSITE_SECRET_KEY: ${EVENTSITE_SECRET_KEY:?run make-secrets}
    EVENTSITE_URL: ${EVENTSITE_URL:-http://127.0.0.1:${WEB_PORT:-8000}}
    EVENTSITE_LOG_FORMAT: ${EVENTSITE_LOG_FORMAT:-json}
    EVENTSITE_LOG_LEVEL: ${EVENTSITE_LOG_LEVEL:-info}
    # The port is published on the host's loopback only, so what connects is the host's proxy.
    EVENTSITE_TRUSTED_PROXY: "*"
  depends_on:
    postgis: {condition: service_healthy}
    valkey: {condition: service_healthy}

x-checks: &checks
  interval: 30s
  timeout: 10s
  start_period: 2m

services:
  postgis:
    build: {context: ., dockerfile: postgis.Dockerfile}
    restart: unless-stopped
    command:
      - postgres
      - --shared_buffers=512MB
      - --work_mem=32MB
      - --max_wal_size=4GB
      - --random_page_cost=1.1
      - --jit=off
      - --log_min_error_statement=panic # Statements can hold posts.
    environment:
      POSTGRES_USER: eventsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make-secrets}
    shm_size: 1gb
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      <<: *checks
      # By TCP, since the server that runs during the first start listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=eventsite]

  valkey:
    image: valkey/valkey:9.0
    restart: unless-stopped
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?run make-secrets}"]
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?run make-secrets}
    healthcheck:
      <<: *checks
      test: [CMD, valkey-cli, -e, ping]

  web:
    <<: *eventsite
    build: {context: .., dockerfile: docker/Dockerfile} # The other parts use its image.
    command: [serve, --only, web, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1:8000"); c.request("GET", "/healthz"); assert c.getresponse().status == 200

  worker:
    <<: *eventsite
    command: [serve, --only, worker]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'find "$$EVENTSITE_HOME/worker.alive" -mmin -3 | grep -q .']

  beat:
    <<: *eventsite
    command: [serve, --only, beat]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'find "$$EVENTSITE_HOME/beat.alive" -mmin -3 | grep -q .']

  collector:
    <<: *eventsite
    command: [collect]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'find "$$EVENTSITE_HOME/collector.alive" -mmin -3 | grep -q .']

volumes:
  database:
