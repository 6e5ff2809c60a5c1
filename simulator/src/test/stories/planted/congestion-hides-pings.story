# live-session-kept
seed 12
session-ms 700
socket-bytes 600
until-ms 2800
at 0.000 create a /a
at 200.000 set-large a /a
at 250.000 read-slowly a for 2500
at 250.000 flood-reads a times 5
