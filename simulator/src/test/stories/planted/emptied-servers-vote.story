# progress
seed 3137
servers 5
voters 5
at 70.009 damage leader in side-file
at 70.009 kill leader for 466
