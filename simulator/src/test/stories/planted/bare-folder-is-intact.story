# enough-copies
seed 2517
flush-ms 100
at 200.735 compare-and-set b /a
at 202.107 compare-and-set c /a
at 257.000 lose-side-files leader
