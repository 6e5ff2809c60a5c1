# replies-match-model
seed 12
servers 5
voters 5
clients 4
until-ms 700
