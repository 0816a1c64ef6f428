# The postgis/postgis image is for amd64 only. This image and its PostGIS package have arm64 too.
FROM postgres:18-trixie
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-18-postgis-3 \
    && rm -rf /var/lib/apt/lists/*
