# The classic builder sets no BUILDPLATFORM, and knows no RUN --mount.
FROM --platform=${BUILDPLATFORM:-linux} golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
# This only fills a cached layer. It fails if go.mod replaces a module by a folder.
RUN go mod download || true
COPY . .
ARG TARGETOS TARGETARCH VERSION
# Any main package that calls squadmate.Main, in this module or in one of your own.
ARG PROGRAM=./cmd/bot
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -X github.com/squadmate/squadmate/internal/build.release=$VERSION" -o /image/bot "$PROGRAM"
RUN go run github.com/squadmate/squadmate/internal/build/notices /image/NOTICES.txt "$PROGRAM"
# A volume mounted here takes this mode, so any user can write reports and recordings.
RUN mkdir -m 1777 /image/output

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image/ /
# A number, because Kubernetes cannot check runAsNonRoot against a name.
USER 65532:65532
WORKDIR /output
HEALTHCHECK --interval=5s --timeout=4s --retries=6 CMD ["/bot", "health", "--if-served"]
ENTRYPOINT ["/bot"]
