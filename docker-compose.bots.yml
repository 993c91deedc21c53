# The bots alone, for another Compose project to include or extend. See docs/deploy.md.
services:
  bot:
    build:
      context: .
      args:
        PROGRAM: ${SQUADMATE_PROGRAM:-./cmd/bot}
    command: [run]
    scale: ${SQUADMATE_REPLICAS:-1}
    # The whole file, so that a misspelt setting is reported and not dropped.
    env_file:
      - {path: .env, required: false}
    environment:
      BOT_DEFAULT_COUNT: ${BOT_DEFAULT_COUNT:-4}
      BOT_HTTP_ADDR: ${BOT_HTTP_ADDR:-:9090}
      # A name without a value is passed on if it is set.
      BOT_SERVER_URL:
      BOT_COUNT:
      BOT_FILL:
      BOT_NAME:
      BOT_NAMES_FILE:
      BOT_TEAM:
      BOT_ROOM:
      BOT_TOKEN:
      BOT_TOKEN_FILE:
      BOT_HEADERS:
      BOT_CA_FILE:
      BOT_BRAIN:
      BOT_SKILL:
      BOT_PAIR:
      BOT_SEED:
      BOT_RAMP:
      BOT_DURATION:
      BOT_STAGES:
      BOT_SESSION:
      BOT_ARRIVALS:
      BOT_START_AT:
      BOT_ABORT_AFTER:
      BOT_SHARE:
      BOT_CODEC:
      BOT_GAME:
      BOT_MAP:
      BOT_HTTP_TOKEN:
      BOT_HTTP_TOKEN_FILE:
      BOT_RECORD_DIR:
      BOT_RECORD_MB:
      BOT_REPORT:
      BOT_THRESHOLDS:
      BOT_LOG_LEVEL:
      BOT_LOG_FORMAT:
    healthcheck:
      test: [CMD, /bot, health]
      interval: 5s
      timeout: 4s
      retries: 6
    ports:
      - 127.0.0.1::9090 # a free port for each replica
    networks:
      default:
        aliases: [bot] # Prometheus looks this up, and so finds the services that extend this one too
    extra_hosts:
      - host.docker.internal:host-gateway
    volumes:
      - ${SQUADMATE_FILES:-./configs}:/files:ro
      - output:/output
    # A run that has given its verdict must not start again.
    restart: ${SQUADMATE_RESTART:-no}
    user: ${SQUADMATE_USER:-65532:65532}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: json-file
      options: {max-size: 10m, max-file: "3"}

volumes:
  output:
