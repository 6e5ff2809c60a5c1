# A future voter that alone had logged the reconfig kept every leader from its quorum.
seed 704386
reconfig yes
at 391.798 reconfigure 3
at 643.914 cut-power-in-write 3 for 440
at 655.830 reconfigure 2,3
