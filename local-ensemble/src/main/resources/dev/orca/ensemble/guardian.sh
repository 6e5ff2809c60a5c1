# Signals servers for the JVM that started this shell, and cleans up after that JVM however it ends.
# It reads one command a line, and answers each with an empty line. Its input ends when the JVM does.
trap '' HUP INT PIPE TERM
pids=' '
while read -r command argument; do
    case $command in
        watch) pids="$pids$argument " ;;
        forget) case $pids in *" $argument "*) pids="${pids%% $argument *} ${pids#* $argument }" ;; esac ;;
        signal) kill $argument ;;
        mounted) set -- "$@" "$argument" ;;
    esac
    echo
done
[ "$pids" = ' ' ] || kill -KILL $pids
for folder; do
    umount --lazy "$folder"
done
