# kill-leaves-intact
seed 27
link-micros 8000
wake-micros 1500
at 532.448 restart 2 to stock
