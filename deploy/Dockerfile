# From the checkout: docker build -f deploy/Dockerfile -t semsweep .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

# SQLite, the compressors and TLS are linked in, so the program needs only libc and the system's CAs.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 semsweep && install -d -o semsweep /var/cache/semsweep /var/lib/semsweep
COPY --from=build /source/target/release/semsweep /usr/local/bin/
USER 10001
WORKDIR /var/lib/semsweep
EXPOSE 7070 7080
ENTRYPOINT ["semsweep"]
CMD ["--help"]
