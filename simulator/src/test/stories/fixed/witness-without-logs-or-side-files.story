# A witness that had lost its marker passed for a folder of ZooKeeper, and so for intact.
seed 416826
witnesses 2
reserve-kb 6
flush-ms 100
at 0.000 create b /b
at 84.542 set a /b
at 85.294 lock a for 33
at 212.049 delete c /c
at 313.618 delete b /c
at 314.678 lose-side-files 2
