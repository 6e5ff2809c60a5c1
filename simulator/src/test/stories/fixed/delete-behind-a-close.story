# The parent of a closing session's ephemeral could not be deleted until the close had committed.
seed 778757
link-micros 8000
until-ms 2164
at 1212.152 create-container b /c
at 1219.242 create-ephemeral b /c/x
at 1350.720 close b
at 1351.378 delete a /c
