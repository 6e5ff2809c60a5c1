# bounded-memory
witnesses 3
reserve-kb 2
backlog-kb 2
socket-bytes 600
at 0.000 create a /a
at 300.000 kill 1 for 700
at 500.000 flood-writes a times 100
at 600.000 flood-writes a times 100
