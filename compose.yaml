# Three nodes behind HAProxy, on port 4747. Untested: it has never been run.
#   DATABASE_PASSWORD=… TORCHBOUND_PASSWORD=… TORCHBOUND_ADMIN_TOKEN=… docker compose up
x-node: &node
  build: .
  restart: unless-stopped
  environment:
    TORCHBOUND_DATABASE: postgres://torchbound@database/torchbound
    PGPASSWORD: ${DATABASE_PASSWORD:?}
    TORCHBOUND_ADMIN_TOKEN: ${TORCHBOUND_ADMIN_TOKEN:-}
    TORCHBOUND_PASSWORD: ${TORCHBOUND_PASSWORD:-}
    # Not the whole network: visitors can come from its gateway's address.
    TORCHBOUND_TRUSTED_PROXIES: 172.28.0.200
  depends_on:
    database:
      condition: service_healthy

services:
  node1: *node
  node2: *node
  node3: *node
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: torchbound
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ["games:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "torchbound"]
      interval: 2s
      retries: 30
  balancer:
    image: haproxy:3.0
    restart: unless-stopped
    ports: ["4747:4747"]
    volumes: ["./examples/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on: [node1, node2, node3]
    networks:
      default:
        ipv4_address: 172.28.0.200

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.0.0/24 }]

volumes:
  games:
