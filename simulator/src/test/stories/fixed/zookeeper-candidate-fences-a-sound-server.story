# A would-be leader that keeps no lineage fenced the leader of the epoch with its number.
seed 75642
zookeeper 3
wake-micros 100
snap-count 8
at 0.000 create a /a
at 0.000 create b /b
at 193.088 compare-and-set b /a
at 193.337 get c /a
at 193.339 get c /b
at 251.406 get a /a
at 251.423 set c /b
at 251.564 sync b
at 251.752 set b /a
at 252.000 stop leader for 26
at 255.283 stop 1 for 99
at 560.501 after proposal stop cued for 69
at 570.510 compare-and-set b /a
