# Keeps one project's context fresh. Run `perseus init` in the project first, then:
#   PERSEUS_PROJECT=/path/to/project PERSEUS_USER="$(id -u):$(id -g)" docker compose -f scripts/container/compose.yaml up -d
services:
  watch:
    build:
      context: ../..
      dockerfile: scripts/container/Dockerfile
    command: [watch, --workspace, /workspace]
    user: ${PERSEUS_USER:-1000:1000}
    volumes:
      - type: bind
        source: ${PERSEUS_PROJECT:?set it to the absolute path of the project to watch}
        target: /workspace
      - state:/state
    healthcheck:
      test: [CMD, perseus, watch, --health, --workspace, /workspace]
      interval: 30s
      timeout: 10s
      start_period: 15s
    restart: unless-stopped
    # Remove this line if the project's sources use @services or @perseus URL.
    network_mode: none
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  state:
