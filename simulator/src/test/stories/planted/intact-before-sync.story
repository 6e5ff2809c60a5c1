# enough-copies
seed 109
flush-ms 3600000
reconfig yes
at 390.000 set a /a
at 399.000 after reconfig cut-power 1,2 for 50
at 400.000 reconfigure 2,3
