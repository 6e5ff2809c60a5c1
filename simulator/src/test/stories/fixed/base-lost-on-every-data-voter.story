# Every data voter lacked a witness's base, and no consent was enough.
seed 70588
witnesses 3,4
reserve-kb 6
at 245.038 declare-index c of o.n on 1,4
at 309.000 damage 1,2,3,4 in log
at 309.000 cut-power 1,2,3,4 for 16
