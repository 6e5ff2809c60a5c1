# equal-trees
seed 5
servers 5
voters 5
at 0.000 create a /a
at 933.348 set-acl b /a
at 943.328 wipe 1,2,3,5 for 596
