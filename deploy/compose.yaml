# docker compose --file deploy/compose.yaml up --build --detach
name: regress-lab

services:
  app:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    deploy:
      replicas: ${REPLICAS:-2}
    restart: unless-stopped
    mem_limit: 2048m
    environment:
      REGRESS_LAB_MEMORY_MB: "2048"
      REGRESS_LAB_MAX_MB: "25"
      REGRESS_LAB_COURSE: /course
    volumes:
      - ${COURSE:-./course}:/course:ro

  proxy:
    image: nginx:1.28-alpine
    user: nginx
    entrypoint: [nginx, -e, stderr, -p, /tmp, -c, /etc/nginx/regress-lab.conf]
    restart: unless-stopped
    ports:
      - ${PORT:-8080}:8080
    volumes:
      - ./nginx.conf:/etc/nginx/regress-lab.conf:ro
    ulimits:
      nofile: 16384
    depends_on:
      app:
        condition: service_healthy
