# MIRD_TOKEN=… docker compose -f deploy/compose.yaml up
x-replica: &replica
  build: { context: .., dockerfile: deploy/Containerfile }
  environment:
    MIRD_TOKEN: ${MIRD_TOKEN:?set a token}
    MIRD_STORE: redis://valkey
  depends_on: [valkey]
  read_only: true
  cap_drop: [ALL]
  mem_limit: 8g
  stop_grace_period: 310s
  restart: unless-stopped

services:
  one: *replica
  two: *replica
  three: *replica
  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --appendonly, "yes", --appendfsync, always]
    volumes: [store:/data]
    restart: unless-stopped
  proxy:
    image: haproxy:lts
    environment: { MIRD_BIND: ":7411", MIRD_ONE: "one:7411", MIRD_TWO: "two:7411", MIRD_THREE: "three:7411" }
    volumes: [./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro]
    ports: ["127.0.0.1:7411:7411"]
    depends_on: [one, two, three]
    restart: unless-stopped

volumes:
  store:
