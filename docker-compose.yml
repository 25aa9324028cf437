# A simulation centre on one machine. See docs/deployment.md.
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > .env
#   docker compose up --build --wait --scale worker=2
name: forecue

x-forecue: &forecue
  init: true
  volumes:
    - models:/data
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}

x-settings: &settings
  FORECUE_KAFKA: kafka:19092
  FORECUE_DATABASE: postgresql://forecue@postgres/forecue
  PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}

services:
  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: 1
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: HOST://:9092,NETWORK://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,NETWORK://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,NETWORK:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: NETWORK
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "127.0.0.1:9092"]
      interval: 30s
      timeout: 20s
      start_period: 60s

  postgres:
    image: postgres:15
    restart: unless-stopped
    ports:
      - 127.0.0.1:5432:5432
    environment:
      POSTGRES_USER: forecue
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that only sets the database up listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, forecue]
      interval: 10s
      start_period: 30s

  worker:
    <<: *forecue
    build: .
    command: [worker]
    restart: unless-stopped
    stop_grace_period: 15s
    environment:
      <<: *settings
      FORECUE_METRICS: "9464"
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from http.client import HTTPConnection as C; c = C("127.0.0.1:9464"); c.request("GET", "/health"); exit(c.getresponse().status != 200)
      interval: 10s
      timeout: 5s
      start_period: 30s

  # Runs any forecue command on an NVIDIA GPU, such as transcribing and publishing a recording.
  gpu:
    <<: *forecue
    profiles: [gpu]
    build:
      context: .
      args:
        TORCH_BACKEND: ${TORCH_BACKEND:-cu130}
    environment:
      <<: *settings
      FORECUE_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  kafka:
  models:
  postgres:
