# no-promise-lost
seed 217
at 300.000 stop 2 for 383
at 400.000 compare-and-set a /a
at 683.000 wipe 1 for 69
