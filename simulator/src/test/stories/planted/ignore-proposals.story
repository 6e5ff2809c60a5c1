# no-stale-read
seed 16
at 0.000 create a /a
