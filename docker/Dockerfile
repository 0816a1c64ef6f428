FROM python:3.13-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m pip wheel --no-deps --wheel-dir /wheel . \
    && python -m venv /opt/eventsite \
    && /opt/eventsite/bin/pip install --no-cache-dir --constraint requirements.txt /wheel/*.whl

FROM python:3.13-slim-trixie
# backup and restore need client programs as new as the server, from PostgreSQL's own repository.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates postgresql-common \
    && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
    && apt-get install -y --no-install-recommends postgresql-client-18 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home eventsite \
    && install -d -o eventsite -m 700 /data
COPY --from=build /opt/eventsite /opt/eventsite
ENV PATH=/opt/eventsite/bin:$PATH EVENTSITE_HOME=/data PYTHONUNBUFFERED=1
USER eventsite
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["eventsite"]
CMD ["serve", "--only", "web", "--host", "0.0.0.0"]
