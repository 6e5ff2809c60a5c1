# no-promise-lost
seed 161
flush-ms 3600000
until-ms 1728
at 894.485 set c /a
at 1590.322 cut-power-in-write 3 for 1135
