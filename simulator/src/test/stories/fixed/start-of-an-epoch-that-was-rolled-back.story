# A former leader that had logged nothing in its epoch got an empty diff, and missed a write.
seed 287293
mode stock
witnesses 3
sync-limit 5
drift yes
until-ms 1117
at 0.000 create a /a
at 0.000 create b /b
at 132.852 set c /a
at 267.000 break-link leader
at 268.306 set a /b
at 269.305 slow-links all for 587
at 629.002 roll-back 3 for 969
