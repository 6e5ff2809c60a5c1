# session-order
seed 620
link-micros 2000
wake-micros 100
at 400.000 hand-over 2
at 401.868 set a /a
at 403.701 vanish a for 1
