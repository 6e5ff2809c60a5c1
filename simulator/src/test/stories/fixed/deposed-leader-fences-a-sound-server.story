# A leader that woke from a suspend fenced a server that had moved on.
seed 58183
until-ms 2705
at 1426.341 suspend 3 for 1034
at 2488.106 spoil-memory leader
