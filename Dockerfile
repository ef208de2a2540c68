# One image for the service and for its repair Jobs: docker build --build-arg VERSION=v1.2.3 --tag darn .

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN go build -trimpath -ldflags "-s -w -X github.com/darn-ci/darn/app.release=$VERSION" -o /darn .

FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap ca-certificates git \
        chromium chromium-headless-shell chromium-driver fonts-liberation fonts-noto-color-emoji \
        xvfb xauth libgtk-3-0 libnotify4 libxss1 libxtst6 \
        python3 python3-venv default-jdk-headless maven \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner 1000 --group 1000 /data
COPY --from=build /darn /usr/local/bin/darn
USER 1000:1000
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["darn"]
CMD ["serve"]
