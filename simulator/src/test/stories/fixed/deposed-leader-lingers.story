# A leader that a reconfig had removed kept its clients waiting until its next tick.
seed 82888
mode memory+local
reconfig yes
until-ms 703
at 539.115 reconfigure 2,3
at 557.861 pause 2 for 332
at 564.179 reconfigure 2
