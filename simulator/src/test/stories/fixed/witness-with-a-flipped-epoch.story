# A flipped digit gave a witness a later epoch, and each candidate stepped down for a loan that it then refused.
seed 538624
servers 5
voters 5
witnesses 5
disk-micros 3000
at 251.000 cut-power all for 22
at 519.882 stop leader for 381
at 813.566 stop all for 364
at 813.990 damage 1,2,3,4,5 in side-file
