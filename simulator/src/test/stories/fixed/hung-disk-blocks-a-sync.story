# A leader whose disk hung kept the lead, and synced nobody.
seed 43233
zookeeper 3
at 388.877 after sync break-link cued
at 403.211 break-link leader
at 996.898 stall-disk leader for ever
