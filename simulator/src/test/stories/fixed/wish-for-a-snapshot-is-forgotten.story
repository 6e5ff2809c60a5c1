# A server that could not truncate spent its wish for a snapshot on each candidate that had to borrow.
seed 323562
servers 4
voters 4
witnesses 3
drift yes
at 269.000 break-link 1,3,4
at 500.513 cut-power leader for 78
at 504.906 damage 1,2,3,4 in log
at 886.238 compare-and-set a /a
