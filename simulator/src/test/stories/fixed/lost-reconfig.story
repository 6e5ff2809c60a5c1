# A server that held a lost reconfig never followed the next leader.
seed 7394
reconfig yes
at 356.616 after reconfig break-link cued
at 391.464 reconfigure 2,3
