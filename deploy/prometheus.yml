global:
  scrape_interval: 5s

scrape_configs:
  - job_name: squadmate
    # Compose's DNS answers with the address of every replica of every service that has this alias.
    dns_sd_configs:
      - names: [bot]
        type: A
        port: 9090
        refresh_interval: 5s
