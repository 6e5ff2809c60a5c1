# no-lost-watch
seed 29
loops 2
at 175.319 lock c for 196
