FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -X github.com/squadmate/squadmate/internal/build.release=$VERSION" -o /image/bot ./cmd/bot
RUN go run ./internal/build/notices /image/NOTICES.txt && mkdir /image/output

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/LICENSE /image/NOTICES.txt /image/bot /
# A volume mounted here takes this owner, so reports and recordings can be written.
COPY --from=build --chown=65532:65532 /image/output /output
# A number, because Kubernetes cannot check runAsNonRoot against a name.
USER 65532:65532
WORKDIR /output
ENTRYPOINT ["/bot"]
