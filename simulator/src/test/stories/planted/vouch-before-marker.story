# enough-copies
seed 51
clients 4
disk-micros 3000
at 636.435 break-link 2,4
at 906.954 compare-and-set d /b
