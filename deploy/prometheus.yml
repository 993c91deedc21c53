global:
  scrape_interval: 5s

scrape_configs:
  - job_name: squadmate
    # Compose's DNS answers a service's name with the address of every replica.
    dns_sd_configs:
      - names: [bot]
        type: A
        port: 9090
        refresh_interval: 5s
