# A discarded server backed no empty data voter, and so elected the witness.
seed 82035
zookeeper 3
witnesses 2
disk-micros 3000
wake-micros 1500
drift yes
at 341.941 damage 1,2,3 in log
at 341.941 stop 1,2,3 for 633
