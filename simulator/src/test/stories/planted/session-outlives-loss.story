# session-prefix
seed 323
mode cad
flush-ms 3600000
sync-limit 5
at 0.000 create b /b
at 359.904 cut-power 1 for 236
at 359.904 cut-power 3 for 1001
