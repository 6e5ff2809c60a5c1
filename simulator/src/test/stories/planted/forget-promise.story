# one-leader-per-epoch
seed 212
drift yes
at 397.313 lose-side-files 3
at 412.181 kill-in-write 1 for 40
