# progress
seed 54
servers 5
voters 5
at 313.000 set-clock 4 by 2179
