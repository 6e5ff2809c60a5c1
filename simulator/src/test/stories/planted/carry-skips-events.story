# no-lost-watch
seed 550
loops 2
lease-ms 400
link-micros 8000
disk-micros 3000
wake-micros 100
flush-ms 3600000
tick-ms 100
drift yes
at 0.000 create a /a
at 395.000 watch b /a
at 397.000 set b /a
at 399.000 watch b /a
at 399.000 create-sequential c /a
at 400.000 hand-over 1
at 423.000 watch b /a
at 428.000 get a /a
at 459.000 watch-children c /a
at 471.000 set c /a
