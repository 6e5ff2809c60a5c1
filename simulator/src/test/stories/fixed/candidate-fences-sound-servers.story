# A would-be leader without a quorum fenced the servers that had moved on.
seed 65889
disk-micros 3000
wake-micros 1500
at 287.693 after proposal break-link cued
at 332.878 compare-and-set c /b
at 369.785 restart 3 to linearizable
at 394.580 restart 1 to linearizable
at 665.442 restart 3 to memory+local
