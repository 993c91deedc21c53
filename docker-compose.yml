# docker compose up --scale bot=3      bots and an arena, at http://127.0.0.1:8080/
# Settings come from the shell or from .env: see .env.example and docs/deploy.md.
name: squadmate

x-logging: &logging
  driver: json-file
  options: {max-size: 10m, max-file: "3"}

services:
  bot:
    extends: {file: docker-compose.bots.yml, service: bot}
    depends_on:
      arena: {condition: service_healthy, required: false}
    environment:
      BOT_SERVER_URL: ${BOT_SERVER_URL:-ws://arena:8080/ws}

  # It has no env_file, or any edit of .env would restart the game.
  arena:
    build: .
    command: [arena]
    scale: ${SQUADMATE_ARENAS:-1}
    environment:
      ARENA_ADDR: ":8080"
      # The arena would turn them off, since it cannot see that its port is published on loopback.
      ARENA_SPECTATORS: ${ARENA_SPECTATORS:-on}
      ARENA_MAP:
      ARENA_SEATS:
      ARENA_TOKEN:
      ARENA_SEND_MAP:
      ARENA_MODE:
      ARENA_SIGNALS:
      ARENA_EXTRAS:
      ARENA_SEED:
      ARENA_HOSTS:
      ARENA_MAX_CONNECTIONS:
      BOT_LOG_LEVEL:
      BOT_LOG_FORMAT:
    healthcheck:
      test: [CMD, /bot, health]
      interval: 5s
      timeout: 4s
      retries: 6
    ports:
      - ${SQUADMATE_PUBLISH:-127.0.0.1:8080}:8080
    volumes:
      - ${SQUADMATE_FILES:-./configs}:/files:ro
    restart: ${SQUADMATE_RESTART:-no}
    user: ${SQUADMATE_USER:-65532:65532}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: *logging

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.size=2GB
      - --web.listen-address=:9090
    healthcheck:
      test: [CMD, promtool, check, healthy]
      interval: 10s
    ports:
      - 127.0.0.1:${SQUADMATE_PROMETHEUS_PORT:-9090}:9090
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus
    logging: *logging

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    environment:
      # Anyone on this machine may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/squadmate.json
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]
      interval: 10s
    ports:
      - 127.0.0.1:${SQUADMATE_GRAFANA_PORT:-3000}:3000
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/squadmate.yml:ro
      - ./deploy/grafana/provider.yml:/etc/grafana/provisioning/dashboards/squadmate.yml:ro
      - ./deploy/grafana/dashboard.json:/etc/grafana/dashboards/squadmate.json:ro
    logging: *logging

volumes:
  output:
  prometheus:
