# session-prefix
seed 3
servers 5
voters 5
at 943.328 wipe 1,2,3,5 for 596
