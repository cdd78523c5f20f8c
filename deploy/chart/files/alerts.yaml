# Prometheus alerting rules. They work as they are in `rule_files`, if the name of the scrape job contains "flotilla".
# Every replica of the api reports the same figures about the fleet, hence `max` and `min`. Each job is one control plane.
groups:
  - name: flotilla-control-plane
    rules:
      - alert: FlotillaApiDown
        expr: absent(flotilla_certificate_expiration_timestamp_seconds{job=~".*flotilla.*"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of the api can be scraped, so most other alerts are blind.
          runbook_url: docs/monitoring.md#flotillaapidown
      - alert: FlotillaReplicaDown
        expr: up{job=~".*flotilla.*"} == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped.'
          runbook_url: docs/monitoring.md#flotillareplicadown
      - alert: FlotillaServiceDown
        expr: max by (job, component) (flotilla_service_available) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Some or all of the {{ $labels.component }} service's work has no replica.
          runbook_url: docs/monitoring.md#flotillaservicedown
      - alert: FlotillaServiceLagging
        expr: max by (job, component) (flotilla_service_lag_revisions) > 1000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.component }} service is {{ $value }} revisions behind the store.
          runbook_url: docs/monitoring.md#flotillaservicelagging
      - alert: FlotillaControllerFailing
        expr: |
          sum by (job, controller) (rate(flotilla_reconciles_total{result="error"}[10m]))
            / sum by (job, controller) (rate(flotilla_reconciles_total[10m])) > 0.5
          and sum by (job, controller) (rate(flotilla_reconciles_total{result="error"}[10m])) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most reconciles of the controller {{ $labels.controller }} fail.
          runbook_url: docs/monitoring.md#flotillacontrollerfailing
      - alert: FlotillaApiErrors
        expr: |
          sum by (job) (rate(flotilla_requests_total{code=~"5.."}[5m]))
            / sum by (job) (rate(flotilla_requests_total[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The api fails {{ $value | humanizePercentage }} of requests.
          runbook_url: docs/monitoring.md#flotillaapierrors
      - alert: FlotillaApiSlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(flotilla_request_seconds_bucket{operation="write"}[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of writes to the api take over a second.
          runbook_url: docs/monitoring.md#flotillaapislow

  - name: flotilla-redis
    rules:
      - alert: FlotillaRedisUnreachable
        expr: min by (job) (flotilla_redis_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The api cannot reach Redis, so nothing changes or fails over.
          runbook_url: docs/monitoring.md#flotillaredisunreachable
      - alert: FlotillaRedisRefusesWrites
        expr: min by (job) (flotilla_redis_writable) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Redis answers, and takes no writes.
          runbook_url: docs/monitoring.md#flotillaredisrefuseswrites
      - alert: FlotillaRedisSlow
        expr: max by (job) (flotilla_redis_round_trip_seconds) > 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A round trip to Redis takes {{ $value | humanizeDuration }}.
          runbook_url: docs/monitoring.md#flotillaredisslow
      - alert: FlotillaRedisMemoryLow
        expr: max by (job) (flotilla_redis_memory_used_bytes / flotilla_redis_memory_limit_bytes) >= 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Redis uses {{ $value | humanizePercentage }} of its memory.
          runbook_url: docs/monitoring.md#flotillaredismemorylow
      - alert: FlotillaRedisNotDurable
        expr: min by (job) (flotilla_redis_durable) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Redis's settings, disk or replicas put writes at risk.
          runbook_url: docs/monitoring.md#flotillaredisnotdurable
      - alert: FlotillaBackupFailing
        expr: min by (job) (flotilla_backup_healthy) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Scheduled backups fail, are overdue, or are not running.
          runbook_url: docs/monitoring.md#flotillabackupfailing

  - name: flotilla-fleet
    rules:
      - alert: FlotillaClusterNotReady
        expr: max by (job, cluster) (flotilla_cluster_ready) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Cluster {{ $labels.cluster }} is not Ready.
          runbook_url: docs/monitoring.md#flotillaclusternotready
      - alert: FlotillaAgentSilent
        # No contact is recorded while Redis takes no writes.
        expr: |
          time() - max by (job, cluster) (flotilla_agent_last_contact_timestamp_seconds) > 180
          unless on (job) (flotilla_redis_up == 0 or flotilla_redis_writable == 0 or flotilla_redis_round_trip_seconds > 1)
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The agent of {{ $labels.cluster }} has been silent for {{ $value | humanizeDuration }}.
          runbook_url: docs/monitoring.md#flotillaagentsilent
      - alert: FlotillaWorkloadsBlocked
        expr: max by (job) (flotilla_workloads{state="Blocked"}) - max by (job) (flotilla_workloads_held) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'Workloads that are blocked until someone acts: {{ $value }}.'
          runbook_url: docs/monitoring.md#flotillaworkloadsblocked
      - alert: FlotillaWorkloadsUnschedulable
        expr: max by (job, outcome) (flotilla_bindings{outcome=~"NoClusterFit|Unschedulable|QuotaExceeded"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Workloads that cannot be placed, with {{ $labels.outcome }}: {{ $value }}.'
          runbook_url: docs/monitoring.md#flotillaworkloadsunschedulable
      - alert: FlotillaDeliveryFailing
        expr: max by (job, cluster) (flotilla_works_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Works that cannot be applied on {{ $labels.cluster }}: {{ $value }}.'
          runbook_url: docs/monitoring.md#flotilladeliveryfailing
      - alert: FlotillaRolloutHalted
        expr: max by (job) (flotilla_rollouts{phase="Halted"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Rollouts that have halted: {{ $value }}.'
          runbook_url: docs/monitoring.md#flotillarollouthalted

  - name: flotilla-credentials
    rules:
      - alert: FlotillaCertificateExpiring
        expr: |
          min by (job, certificate) (flotilla_certificate_expiration_timestamp_seconds{certificate="serving"}) - time() < 7 * 86400
          or min by (job, certificate) (flotilla_certificate_expiration_timestamp_seconds{certificate!="serving"}) - time() < 30 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.certificate }} certificate is about to expire, or has.
          runbook_url: docs/monitoring.md#flotillacertificateexpiring
      - alert: FlotillaAgentCertificateExpiring
        expr: max by (job, cluster) (flotilla_agent_certificate_expiration_timestamp_seconds) - time() < 14 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The certificate of the agent of {{ $labels.cluster }} is about to expire, or has.
          runbook_url: docs/monitoring.md#flotillaagentcertificateexpiring
      - alert: FlotillaMemberTokenExpiring
        expr: max by (job, cluster) (flotilla_cluster_credentials_expiring) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The token for {{ $labels.cluster }} is not being renewed.
          runbook_url: docs/monitoring.md#flotillamembertokenexpiring
