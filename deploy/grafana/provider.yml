apiVersion: 1
providers:
  - name: squadmate
    type: file
    options:
      path: /etc/grafana/dashboards
