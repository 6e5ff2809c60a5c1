# replies-match-model
seed 1
at 0.000 create a /q
at 400.000 watch-query b limit=1
