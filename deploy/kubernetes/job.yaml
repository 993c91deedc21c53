# A load test of 4 x 250 bots. docs/deploy.md has the commands that wait for it and give one verdict.
apiVersion: batch/v1
kind: Job
metadata:
  name: squadmate-load-test
spec:
  completions: 4
  parallelism: 4
  # A pod that fails is not tried again, and the others still finish.
  completionMode: Indexed
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 900 # more than BOT_DURATION and the time to schedule
  template:
    metadata:
      labels:
        app.kubernetes.io/name: squadmate
        app.kubernetes.io/component: load-test
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      restartPolicy: Never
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
            # $(NAME) expands only the variables above it, and Kubernetes adds this one last.
            - name: JOB_COMPLETION_INDEX
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}
            - {name: BOT_SHARE, value: "$(JOB_COMPLETION_INDEX)/4"} # of completions
            - {name: BOT_REPORT, value: "-"}
            - {name: BOT_SERVER_URL, value: "ws://game:8080/ws"} # your server
            - {name: BOT_COUNT, value: "250"}
            - {name: BOT_DURATION, value: 5m}
            - {name: BOT_THRESHOLDS, value: "latency_p99<150ms,tick_share>95%,join_failures<1,disconnects<1,slow_processes<1"}
            - {name: BOT_HTTP_ADDR, value: ":9090"}
          envFrom:
            - secretRef: {name: squadmate, optional: true} # BOT_TOKEN, BOT_HEADERS, BOT_HTTP_TOKEN
          ports:
            - {name: metrics, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          # No CPU limit: throttling would show up as the server's latency.
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
