# no-promise-lost
seed 2922
flush-ms 3600000
reconfig yes
at 390.000 set a /a
at 399.000 after reconfig cut-power all for 50
at 400.000 reconfigure 1,2
