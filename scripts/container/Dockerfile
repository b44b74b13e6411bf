# From the repository's root: docker build -f scripts/container/Dockerfile -t perseus .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build

FROM debian:bookworm-slim
# git is for @git and @worktrees.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home perseus \
    && install -d -o perseus -g perseus /workspace \
    && install -d -m 1777 /state
COPY --from=build /source/dist/perseus /usr/local/bin/perseus
# Any user may write in /state, so that the container can run as the owner of the mounted project.
ENV PERSEUS_HOME=/state/perseus
USER 1000:1000
WORKDIR /workspace
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["perseus", "watch", "--health", "--workspace", "/workspace"]
ENTRYPOINT ["perseus"]
CMD ["watch", "--workspace", "/workspace"]
