# Put POSTGRES_PASSWORD (letters and digits), VIDJURY_PUBLIC_URL and any API keys in .env beside this file.
x-vidjury: &vidjury
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    VIDJURY_DATABASE_URL: postgresql://vidjury:${POSTGRES_PASSWORD:?set it in .env}@database/vidjury
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *vidjury
    command: serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *vidjury
    command: worker
    stop_grace_period: 5m # Lets the calls in flight be stored.
    deploy:
      replicas: 2

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: vidjury
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username vidjury
      interval: 2s
      retries: 30

volumes:
  data:
  database:
