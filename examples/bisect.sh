#!/bin/sh
# Runs a Twinstep command for `git bisect run`: git bisect run sh bisect.sh check --engine ./port
twinstep "$@"
case $? in
    0) exit 0 ;;
    1) exit 1 ;;
    3) exit 125 ;; # Too little was verified, as when the engine does not start: skip the commit.
    *) exit 255 ;; # The command itself is wrong: stop.
esac
