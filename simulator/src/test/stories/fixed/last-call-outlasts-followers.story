# Followers gave up during a leader's last call, so an accepted loss never took effect.
seed 38558
drift yes
until-ms 2745
at 292.000 lose-side-files 1,2
at 315.746 lose-side-files leader
