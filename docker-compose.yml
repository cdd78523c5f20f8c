name: flotilla

x-image: &image
  image: flotilla
  # It is built from this directory, and is on no registry.
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-environment: &environment
  FLOTILLA_HOST: 0.0.0.0
  FLOTILLA_REDIS: redis://redis:6379
  FLOTILLA_REDIS_PASSWORD_FILE: /var/lib/flotilla-redis/password
  FLOTILLA_INTERPRETER: interpreter:5445
  FLOTILLA_METRICS_PORT: '9090'
  FLOTILLA_LOG_LEVEL: ${FLOTILLA_LOG_LEVEL:-info}

x-writable-volumes: &writable-volumes
  - data:/var/lib/flotilla
  - redis-password:/var/lib/flotilla-redis:ro

x-service: &service
  <<: *image
  restart: unless-stopped
  environment: *environment
  volumes:
    - data:/var/lib/flotilla:ro
    - redis-password:/var/lib/flotilla-redis:ro
  depends_on:
    redis: { condition: service_healthy }
  healthcheck:
    # The image has no curl, and starting Node for each check would cost more than an idle service does.
    test:
      - CMD
      - bash
      - -ec
      - |
        exec 3<>/dev/tcp/127.0.0.1/9090
        printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3
        read -r _ status _ <&3
        test "$$status" = 200
    interval: 5s
    timeout: 5s
    # A large store takes a while to read into the caches.
    start_period: 300s

services:
  # Makes the certificates, the tokens and the Redis password on first start.
  init:
    <<: *image
    build:
      context: .
      args:
        BUILD_IMAGE: ${FLOTILLA_BUILD_IMAGE:-node:24-slim}
    command: [init, --redis-password-file, /var/lib/flotilla-redis/password]
    network_mode: none
    volumes:
      - data:/var/lib/flotilla
      - redis-password:/var/lib/flotilla-redis

  redis:
    image: redis:8
    restart: unless-stopped
    user: redis
    # The group that may read the password.
    group_add: ['1000']
    command:
      - sh
      - -ec
      - |
        password=$$(cat /secret/password)
        exec redis-server - <<END
        requirepass $$password
        appendonly yes
        appendfsync always
        maxmemory-policy noeviction
        save ""
        END
    volumes:
      - redis:/data
      - redis-password:/secret:ro
    depends_on:
      init: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH=$$(cat /secret/password) redis-cli ping | grep -q PONG']
      interval: 2s
      start_period: 60s

  api:
    <<: *service
    # The same port inside and out, so that the kubeconfig that it writes works from the host.
    command: [serve, api, --expect-backups, --port, '${FLOTILLA_PORT:-5443}']
    ports: ['127.0.0.1:${FLOTILLA_PORT:-5443}:${FLOTILLA_PORT:-5443}']
    volumes: *writable-volumes

  scheduler:
    <<: *service
    command: [serve, scheduler]
    ports: ['127.0.0.1:${FLOTILLA_SCHEDULER_PORT:-5444}:5444']

  interpreter:
    <<: *service
    command: [serve, interpreter]
    ports: ['127.0.0.1:${FLOTILLA_INTERPRETER_PORT:-5445}:5445']

  binding:
    <<: *service
    command: [serve, binding]
    ports: ['127.0.0.1:${FLOTILLA_BINDING_PORT:-5446}:5446']

  detector:
    <<: *service
    command: [serve, detector]
    ports: ['127.0.0.1:${FLOTILLA_DETECTOR_PORT:-5447}:5447']

  executor:
    <<: *service
    command: [serve, executor]

  gateway:
    <<: *service
    command:
      [serve, gateway, --gateway-address, '${FLOTILLA_GATEWAY_ADDRESS:-127.0.0.1:${FLOTILLA_GATEWAY_PORT:-5448}}']
    ports: ['${FLOTILLA_GATEWAY_HOST:-127.0.0.1}:${FLOTILLA_GATEWAY_PORT:-5448}:5448']

  autoscaler:
    <<: *service
    command: [serve, autoscaler]

  network:
    <<: *service
    command: [serve, network]

  search:
    <<: *service
    command: [serve, search]
    # Only the other services call it.
    expose: ['5449']

  backups:
    <<: *service
    command:
      - schedule-backups
      - --backup-dir=/var/lib/flotilla-backups
      - --backup-interval=${FLOTILLA_BACKUP_INTERVAL:-1h}
      - --backup-keep=${FLOTILLA_BACKUP_KEEP:-48}
    volumes:
      - ${FLOTILLA_BACKUP_VOLUME:-backups}:/var/lib/flotilla-backups
      - redis-password:/var/lib/flotilla-redis:ro

  # Three simulated members and an example.
  demo:
    <<: *service
    profiles: [demo]
    command: [demo, --hostname, demo, --first-port, '5451']
    ports: ['127.0.0.1:${FLOTILLA_DEMO_PORTS-5451-5453}:5451-5453']
    volumes: *writable-volumes
    depends_on:
      api: { condition: service_healthy }

volumes:
  backups:
  data:
  redis:
  redis-password:
