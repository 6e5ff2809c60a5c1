# A would-be leader fenced a server for a transaction that a later epoch had made durable.
seed 67417
servers 5
voters 4
mode stock
disk-micros 10000
until-ms 2705
at 0.000 create a /a
at 533.088 break-link leader
at 570.540 break-link 3
at 594.761 set b /b
at 1197.960 break-link 1,2,3
