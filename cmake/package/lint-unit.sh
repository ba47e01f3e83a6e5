# sh lint-unit.sh UNIT CUDA-TIDY [OPTION...]: lints the files in UNIT's database.
set -eu
unit=$1
shift
# A run that fails must leave no stamp, whatever made it start.
rm -f "$unit/stamp"
# CMake's Makefiles would keep a deleted header as a reason to run, for ever.
rm -f "${unit%.cuda-tidy/*}.dir/compiler_depend.internal"

if [ "$(cat "$unit/compile_commands.json")" = "[]" ]; then
  # CMake reads relative paths from the build folder that holds CMakeFiles.
  unit_name=CMakeFiles/${unit##*/CMakeFiles/}
  echo "$unit_name/stamp: $unit_name/compile_commands.json" >"$unit/depfile"
  exec touch "$unit/stamp"
fi

# A generator expression whose condition is false leaves an empty word.
for word; do
  shift
  [ -z "$word" ] || set -- "$@" "$word"
done
exec "$@" --quiet -p "$unit" --stamp="$unit/stamp" --depfile="$unit/depfile"
