# A witness that could not read its log was asked for it for ever.
seed 124597
witnesses 3
at 263.000 damage 3 in log
at 265.472 compare-and-set a /a
at 279.536 stall-disk 2,3 for 397
at 307.617 damage leader in log
at 307.617 kill leader for 753
at 495.106 damage 1 in log
at 829.657 kill 1 for ever
