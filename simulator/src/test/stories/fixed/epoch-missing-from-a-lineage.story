# A kill kept an epoch out of a lineage, and rolled-back servers used its number again: equal zxids, other trees.
seed 96626
mode stock
tick-ms 100
at 0.000 create b /b
at 304.895 after sync roll-back 2 for 270
at 326.000 roll-back leader for 261
at 660.159 roll-back 1 for 62
at 772.135 after sync set c /a
at 889.350 kill 1 for ever
at 944.965 set a /b
