# session-order
seed 26
mode cad
lease-ms 400
wake-micros 1500
at 400.000 hand-over 2
at 400.860 set c /a
at 402.675 vanish c for 1
