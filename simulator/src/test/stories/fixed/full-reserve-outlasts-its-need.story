# A full reserve held writes up although the data voters were back.
seed 3833
witnesses 3
reserve-kb 6
outstanding-limit 8
until-ms 1453
at 0.000 create a /a
at 523.000 compare-and-set a /a
at 858.000 kill 1 for 560
at 1267.000 flood-writes a times 31
