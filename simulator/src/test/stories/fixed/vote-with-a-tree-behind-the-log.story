# A learner whose role ended before it served voted without the end of its log.
seed 72
mode cad-async
stock 1
at 255.000 break-link leader
at 314.177 break-link 2,3
