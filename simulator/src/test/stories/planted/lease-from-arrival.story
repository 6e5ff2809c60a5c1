# lease-holder-is-current
seed 188
disk-micros 3000
wake-micros 1500
until-ms 1065
at 914.342 slow-links all for 545
at 983.530 kill-in-write 2 for 63
at 987.604 set c /a
