# Runs a command, then prints its exit status after both of its streams.
"$@" 2>&1
echo "exit status $?"
