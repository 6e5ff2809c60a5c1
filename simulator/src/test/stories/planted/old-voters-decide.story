# enough-copies
seed 65
flush-ms 3600000
reconfig yes
at 390.000 set a /a
at 400.000 reconfigure 2,3
