# no-exception
seed 1347
disk-micros 10000
at 350.000 wipe 1 for 20
at 433.000 create-sequential c /a
