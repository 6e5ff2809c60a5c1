# enough-copies
seed 6436
mode disk+active-set
at 400.000 stall-disk 2,3,4 for 236
at 405.000 set b /b
at 420.000 after sync stall-disk cued for 400
at 439.000 break-link 1
at 595.000 stall-disk 3,4 for 300
