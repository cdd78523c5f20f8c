# For `promtool test rules`. Each alert is quiet at first, and then fires. A series has a value for each minute.
rule_files: [../../deploy/chart/files/alerts.yaml]
tests:
  - name: FlotillaApiDown
    interval: 1m
    input_series:
      - series: 'flotilla_certificate_expiration_timestamp_seconds{job="flotilla", instance="a"}'
        values: '1x5 stale'
      - series: 'flotilla_certificate_expiration_timestamp_seconds{job="flotilla", instance="b"}'
        values: '1x20 stale'
    alert_rule_test:
      - { alertname: FlotillaApiDown, eval_time: 15m }
      - alertname: FlotillaApiDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 'No replica of the api can be scraped, so most other alerts are blind.'
              runbook_url: docs/monitoring.md#flotillaapidown

  - name: FlotillaReplicaDown
    interval: 1m
    input_series:
      - series: 'up{job="flotilla", instance="a"}'
        values: '1x5 0x20'
      - series: 'up{job="flotilla", instance="b"}'
        values: '1x25'
      - series: 'up{job="other", instance="c"}'
        values: '0x25'
    alert_rule_test:
      - { alertname: FlotillaReplicaDown, eval_time: 12m }
      - alertname: FlotillaReplicaDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: flotilla, instance: a, severity: warning }
            exp_annotations:
              summary: 'a cannot be scraped.'
              runbook_url: docs/monitoring.md#flotillareplicadown

  - name: FlotillaServiceDown
    interval: 1m
    input_series:
      - series: 'flotilla_service_available{job="flotilla", component="scheduler"}'
        values: '1 0 1x5 0x10'
      - series: 'flotilla_service_available{job="flotilla", component="api"}'
        values: '1x20'
    alert_rule_test:
      - { alertname: FlotillaServiceDown, eval_time: 1m }
      - { alertname: FlotillaServiceDown, eval_time: 6m }
      - alertname: FlotillaServiceDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: flotilla, component: scheduler, severity: critical }
            exp_annotations:
              summary: "Some or all of the scheduler service's work has no replica."
              runbook_url: docs/monitoring.md#flotillaservicedown

  - name: FlotillaServiceLagging
    interval: 1m
    input_series:
      - series: 'flotilla_service_lag_revisions{job="flotilla", component="binding"}'
        values: '900x10 5000x10'
    alert_rule_test:
      - { alertname: FlotillaServiceLagging, eval_time: 10m }
      - { alertname: FlotillaServiceLagging, eval_time: 13m }
      - alertname: FlotillaServiceLagging
        eval_time: 18m
        exp_alerts:
          - exp_labels: { job: flotilla, component: binding, severity: warning }
            exp_annotations:
              summary: 'The binding service is 5000 revisions behind the store.'
              runbook_url: docs/monitoring.md#flotillaservicelagging

  - name: FlotillaControllerFailing
    interval: 1m
    input_series:
      - series: 'flotilla_reconciles_total{job="flotilla", controller="claims", result="error"}'
        values: '0+60x30'
      - series: 'flotilla_reconciles_total{job="flotilla", controller="claims", result="done"}'
        values: '0+6x30'
      - series: 'flotilla_reconciles_total{job="flotilla", controller="one-bad-key", result="error"}'
        values: '0+2x30'
      - series: 'flotilla_reconciles_total{job="flotilla", controller="busy", result="error"}'
        values: '0+60x30'
      - series: 'flotilla_reconciles_total{job="flotilla", controller="busy", result="done"}'
        values: '0+600x30'
    alert_rule_test:
      - { alertname: FlotillaControllerFailing, eval_time: 10m }
      - alertname: FlotillaControllerFailing
        eval_time: 25m
        exp_alerts:
          - exp_labels: { job: flotilla, controller: claims, severity: warning }
            exp_annotations:
              summary: 'Most reconciles of the controller claims fail.'
              runbook_url: docs/monitoring.md#flotillacontrollerfailing

  - name: FlotillaApiErrors
    interval: 1m
    input_series:
      - series: 'flotilla_requests_total{job="flotilla", code="200"}'
        values: '0+60x40'
      - series: 'flotilla_requests_total{job="flotilla", code="404"}'
        values: '0+30x40'
      - series: 'flotilla_requests_total{job="flotilla", code="503"}'
        values: '0+1x19 20+10x20'
    alert_rule_test:
      - { alertname: FlotillaApiErrors, eval_time: 19m }
      - alertname: FlotillaApiErrors
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: critical }
            exp_annotations:
              summary: 'The api fails 10% of requests.'
              runbook_url: docs/monitoring.md#flotillaapierrors

  - name: FlotillaApiSlow
    interval: 1m
    input_series:
      - series: 'flotilla_request_seconds_bucket{job="flotilla", operation="write", le="1"}'
        values: '0+100x19 2000+90x20'
      - series: 'flotilla_request_seconds_bucket{job="flotilla", operation="write", le="2.5"}'
        values: '0+100x40'
      - series: 'flotilla_request_seconds_bucket{job="flotilla", operation="write", le="+Inf"}'
        values: '0+100x40'
    alert_rule_test:
      - { alertname: FlotillaApiSlow, eval_time: 19m }
      - alertname: FlotillaApiSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: warning }
            exp_annotations:
              summary: 'More than 1% of writes to the api take over a second.'
              runbook_url: docs/monitoring.md#flotillaapislow

  - name: FlotillaRedisUnreachable
    interval: 1m
    input_series:
      - series: 'flotilla_redis_up{job="flotilla", instance="a"}'
        values: '1x5 0x5'
      - series: 'flotilla_redis_up{job="flotilla", instance="b"}'
        values: '1x10'
    alert_rule_test:
      - { alertname: FlotillaRedisUnreachable, eval_time: 5m }
      - alertname: FlotillaRedisUnreachable
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: critical }
            exp_annotations:
              summary: 'The api cannot reach Redis, so nothing changes or fails over.'
              runbook_url: docs/monitoring.md#flotillaredisunreachable

  - name: FlotillaRedisRefusesWrites
    interval: 1m
    input_series:
      - series: 'flotilla_redis_writable{job="flotilla"}'
        values: '1x5 0x5'
    alert_rule_test:
      - { alertname: FlotillaRedisRefusesWrites, eval_time: 5m }
      - alertname: FlotillaRedisRefusesWrites
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: critical }
            exp_annotations:
              summary: 'Redis answers, and takes no writes.'
              runbook_url: docs/monitoring.md#flotillaredisrefuseswrites

  - name: FlotillaRedisSlow
    interval: 1m
    input_series:
      - series: 'flotilla_redis_round_trip_seconds{job="flotilla"}'
        values: '0.5x5 3x5'
    alert_rule_test:
      - { alertname: FlotillaRedisSlow, eval_time: 5m }
      - alertname: FlotillaRedisSlow
        eval_time: 9m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: critical }
            exp_annotations:
              summary: 'A round trip to Redis takes 3s.'
              runbook_url: docs/monitoring.md#flotillaredisslow

  - name: FlotillaRedisMemoryLow
    interval: 1m
    input_series:
      - series: 'flotilla_redis_memory_used_bytes{job="flotilla"}'
        values: '79x10 85x10'
      - series: 'flotilla_redis_memory_limit_bytes{job="flotilla"}'
        values: '100x20'
    alert_rule_test:
      - { alertname: FlotillaRedisMemoryLow, eval_time: 10m }
      - alertname: FlotillaRedisMemoryLow
        eval_time: 18m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: warning }
            exp_annotations:
              summary: 'Redis uses 85% of its memory.'
              runbook_url: docs/monitoring.md#flotillaredismemorylow

  - name: FlotillaRedisNotDurable
    interval: 1m
    input_series:
      - series: 'flotilla_redis_durable{job="flotilla"}'
        values: '1x15 0x15'
    alert_rule_test:
      - { alertname: FlotillaRedisNotDurable, eval_time: 15m }
      - alertname: FlotillaRedisNotDurable
        eval_time: 28m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: warning }
            exp_annotations:
              summary: "Redis's settings, disk or replicas put writes at risk."
              runbook_url: docs/monitoring.md#flotillaredisnotdurable

  - name: FlotillaBackupFailing
    interval: 1m
    input_series:
      - series: 'flotilla_backup_healthy{job="flotilla"}'
        values: '1x2 0x2 1x10 0x20'
    alert_rule_test:
      - { alertname: FlotillaBackupFailing, eval_time: 5m }
      - alertname: FlotillaBackupFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: warning }
            exp_annotations:
              summary: 'Scheduled backups fail, are overdue, or are not running.'
              runbook_url: docs/monitoring.md#flotillabackupfailing

  - name: FlotillaClusterNotReady
    interval: 1m
    input_series:
      - series: 'flotilla_cluster_ready{job="flotilla", cluster="east", instance="a"}'
        values: '1x10 0x10'
      - series: 'flotilla_cluster_ready{job="flotilla", cluster="east", instance="b"}'
        values: '1x10 0x10'
      - series: 'flotilla_cluster_ready{job="flotilla", cluster="west", instance="a"}'
        values: '1x20'
    alert_rule_test:
      - { alertname: FlotillaClusterNotReady, eval_time: 13m }
      - alertname: FlotillaClusterNotReady
        eval_time: 18m
        exp_alerts:
          - exp_labels: { job: flotilla, cluster: east, severity: critical }
            exp_annotations:
              summary: 'Cluster east is not Ready.'
              runbook_url: docs/monitoring.md#flotillaclusternotready

  - name: FlotillaAgentSilent
    interval: 1m
    input_series:
      - series: 'flotilla_agent_last_contact_timestamp_seconds{job="flotilla", cluster="edge"}'
        values: '0+60x10 600x10'
      - series: 'flotilla_agent_last_contact_timestamp_seconds{job="no-redis", cluster="edge"}'
        values: '0x20'
      - series: 'flotilla_redis_up{job="no-redis"}'
        values: '0x20'
    alert_rule_test:
      - { alertname: FlotillaAgentSilent, eval_time: 12m }
      - alertname: FlotillaAgentSilent
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: flotilla, cluster: edge, severity: warning }
            exp_annotations:
              summary: 'The agent of edge has been silent for 10m 0s.'
              runbook_url: docs/monitoring.md#flotillaagentsilent

  - name: FlotillaWorkloadsBlocked
    interval: 1m
    input_series:
      - series: 'flotilla_workloads{job="flotilla", state="Blocked"}'
        values: '1x40 3x40'
      - series: 'flotilla_workloads{job="flotilla", state="Healthy"}'
        values: '9x80'
      - series: 'flotilla_workloads_held{job="flotilla"}'
        values: '1x80'
    alert_rule_test:
      - { alertname: FlotillaWorkloadsBlocked, eval_time: 40m }
      - alertname: FlotillaWorkloadsBlocked
        eval_time: 75m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: warning }
            exp_annotations:
              summary: 'Workloads that are blocked until someone acts: 2.'
              runbook_url: docs/monitoring.md#flotillaworkloadsblocked

  - name: FlotillaWorkloadsUnschedulable
    interval: 1m
    input_series:
      - series: 'flotilla_bindings{job="flotilla", outcome="Success"}'
        values: '9x40'
      - series: 'flotilla_bindings{job="flotilla", outcome="NoClusterFit"}'
        values: '0x20 2x20'
    alert_rule_test:
      - { alertname: FlotillaWorkloadsUnschedulable, eval_time: 20m }
      - alertname: FlotillaWorkloadsUnschedulable
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: flotilla, outcome: NoClusterFit, severity: warning }
            exp_annotations:
              summary: 'Workloads that cannot be placed, with NoClusterFit: 2.'
              runbook_url: docs/monitoring.md#flotillaworkloadsunschedulable

  - name: FlotillaDeliveryFailing
    interval: 1m
    input_series:
      - series: 'flotilla_works_failing{job="flotilla", cluster="east"}'
        values: '1x5 stale _x10 4x20'
    alert_rule_test:
      - { alertname: FlotillaDeliveryFailing, eval_time: 16m }
      - alertname: FlotillaDeliveryFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: { job: flotilla, cluster: east, severity: warning }
            exp_annotations:
              summary: 'Works that cannot be applied on east: 4.'
              runbook_url: docs/monitoring.md#flotilladeliveryfailing

  - name: FlotillaRolloutHalted
    interval: 1m
    input_series:
      - series: 'flotilla_rollouts{job="flotilla", phase="Soaking"}'
        values: '2x20'
      - series: 'flotilla_rollouts{job="flotilla", phase="Halted"}'
        values: '_x10 1x10'
    alert_rule_test:
      - { alertname: FlotillaRolloutHalted, eval_time: 9m }
      - alertname: FlotillaRolloutHalted
        eval_time: 18m
        exp_alerts:
          - exp_labels: { job: flotilla, severity: warning }
            exp_annotations:
              summary: 'Rollouts that have halted: 1.'
              runbook_url: docs/monitoring.md#flotillarollouthalted

  - name: FlotillaCertificateExpiring
    interval: 1m
    input_series:
      - series: 'flotilla_certificate_expiration_timestamp_seconds{job="flotilla", certificate="serving"}'
        values: '1000000x20 500000x20'
      - series: 'flotilla_certificate_expiration_timestamp_seconds{job="flotilla", certificate="authority"}'
        values: '3000000x20 2000000x20'
    alert_rule_test:
      - { alertname: FlotillaCertificateExpiring, eval_time: 20m }
      - alertname: FlotillaCertificateExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: flotilla, certificate: serving, severity: warning }
            exp_annotations:
              summary: 'The serving certificate is about to expire, or has.'
              runbook_url: docs/monitoring.md#flotillacertificateexpiring
          - exp_labels: { job: flotilla, certificate: authority, severity: warning }
            exp_annotations:
              summary: 'The authority certificate is about to expire, or has.'
              runbook_url: docs/monitoring.md#flotillacertificateexpiring

  - name: FlotillaAgentCertificateExpiring
    interval: 1m
    input_series:
      - series: 'flotilla_agent_certificate_expiration_timestamp_seconds{job="flotilla", cluster="edge"}'
        values: '2000000x20 1000000x20'
    alert_rule_test:
      - { alertname: FlotillaAgentCertificateExpiring, eval_time: 20m }
      - alertname: FlotillaAgentCertificateExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: flotilla, cluster: edge, severity: warning }
            exp_annotations:
              summary: 'The certificate of the agent of edge is about to expire, or has.'
              runbook_url: docs/monitoring.md#flotillaagentcertificateexpiring

  - name: FlotillaMemberTokenExpiring
    interval: 1m
    input_series:
      - series: 'flotilla_cluster_credentials_expiring{job="flotilla", cluster="east"}'
        values: '0x20 1x20'
    alert_rule_test:
      - { alertname: FlotillaMemberTokenExpiring, eval_time: 20m }
      - alertname: FlotillaMemberTokenExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: flotilla, cluster: east, severity: warning }
            exp_annotations:
              summary: 'The token for east is not being renewed.'
              runbook_url: docs/monitoring.md#flotillamembertokenexpiring
