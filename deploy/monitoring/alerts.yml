# Prometheus alerting rules. They take each scrape job to be one ensemble, and its name to start with "orca".
groups:
  - name: orca
    rules:
      - alert: OrcaWaitsForIntactServers
        expr: max by (job) (orca_waiting) == 1 unless count by (job) (leader_uptime)
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} serves nothing until an intact server returns or an operator accepts the loss."
          action: Follow "After a total power loss" in docs/runbooks.md.

      - alert: OrcaHasNoLeader
        expr: count by (job) (up{job=~"orca.*"}) unless count by (job) (leader_uptime)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has no leader."
          action: Run `orca status`, which gives the reason.

      - alert: OrcaServerNotServing
        expr: up{job=~"orca.*"} unless on (job, instance) (uptime or orca_reserve_limit_bytes > 0)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is down, or up without serving."

      - alert: OrcaActiveSetShrunk
        # A witness holds no lease, whether it is up or down.
        expr: >-
          (orca_active_set_size > 0) < on (job, instance)
          (quorum_size - on (job) group_left sum by (job) (last_over_time(orca_witness[1d])))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Only {{ $value }} voters of {{ $labels.job }} answer reads locally."
          action: Look for a slow disk, long GC pauses or CPU throttling on the server that `orca status` shows as out.

      - alert: OrcaNeedsItsWitness
        expr: orca_witness_needed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Too few data voters of {{ $labels.job }} are up, so writes fill the witness's reserve."
          action: Bring a data voter back. `orca status` says how long the reserve lasts.

      - alert: OrcaReserveRunsOut
        expr: (orca_reserve_seconds > 0) < 3600 and orca_witness_needed == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Writes to {{ $labels.job }} will stop in {{ $value | humanizeDuration }}."
          action: Follow "A site is down for longer than the reserve" in docs/runbooks.md.

      - alert: OrcaReserveIsFull
        expr: orca_waiting == 1 and orca_witness_needed == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Writes to {{ $labels.job }} wait, and it depends on its witness."
          action: Follow "A site is down for longer than the reserve" in docs/runbooks.md.

      - alert: OrcaModeNotAsConfigured
        expr: orca_mode_as_configured == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs another mode than its zoo.cfg names."
          action: Finish the rolling restart. `orca status` names the server that is in the way.

      - alert: OrcaManyReadsHeld
        expr: rate(orca_reads_held[5m]) / (rate(orca_reads[5m]) > 10) > 0.25
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Over a quarter of the reads on {{ $labels.instance }} wait for a write."

      - alert: OrcaRepairedItsData
        # A repair at the start is already counted at the first scrape, so there may be no increase to see.
        expr: orca_repairs > 0 unless orca_repairs == orca_repairs offset 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} found damaged data and repaired it."
          action: Check its disk. The server's log names the damaged files.

      - alert: OrcaIndexFailing
        expr: orca_indexes_failing > 0
        for: 10m
        labels: {severity: info}
        annotations:
          summary: "An index on {{ $labels.instance }} is too large or badly declared, so its queries are slow."
          action: Run orca index list.

      - alert: OrcaSlowDisk
        expr: rate(fsynctime_sum[5m]) / rate(fsynctime_count[5m]) > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "An fsync on {{ $labels.instance }} takes over 100 ms on average."
