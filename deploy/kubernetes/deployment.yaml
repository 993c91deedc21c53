# Standing bots, which play until they are removed. See docs/deploy.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: squadmate-bots
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: squadmate
      app.kubernetes.io/component: bots
  # Old bots leave first, since a full game would never let the new ones become ready.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: squadmate
        app.kubernetes.io/component: bots
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: bot
          image: squadmate:v1.0.0 # as you pushed it; nodes keep an image, so give each build a new tag
          args: [run]
          env:
            - {name: BOT_SERVER_URL, value: "ws://game:8080/ws"} # your server
            - {name: BOT_COUNT, value: "20"}
            - {name: BOT_LOG_FORMAT, value: json}
            - {name: BOT_HTTP_ADDR, value: ":9090"}
          envFrom:
            - secretRef: {name: squadmate, optional: true} # BOT_TOKEN, BOT_HEADERS, BOT_HTTP_TOKEN
          ports:
            - {name: metrics, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          # No CPU limit: throttling would show up as the server's latency.
          resources:
            requests: {cpu: 250m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
