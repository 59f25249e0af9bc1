# Untested: it has never been built.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* && useradd --system torchbound && install -d -o torchbound /data
COPY --from=build /built/bin/torchbound /usr/local/bin/
USER torchbound
ENV TORCHBOUND_DATA=/data
VOLUME /data
EXPOSE 4747
ENTRYPOINT ["torchbound"]
CMD ["serve"]
