# A would-be leader whose disk hung kept its followers from electing another.
seed 1097
wake-micros 1500
at 0.000 create b /b
at 265.000 mute 2,3 for 151
at 265.000 break-link 2,3
at 534.248 stall-disk leader for ever
