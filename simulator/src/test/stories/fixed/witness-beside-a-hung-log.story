# A leader whose disk hung could not read its log for a witness.
seed 6015
mode memory+local
witnesses 2
flush-ms 100
drift yes
until-ms 747
at 0.000 create b /b
at 296.000 pause leader for 606
at 475.496 stall-disk leader for ever
