# bash use-wheel.sh FOLDER CHECKOUT
#
# Runs FOLDER/install.sh in a new environment outside the checkout, and uses the
# wheel with nothing else on PATH.
set -euo pipefail
folder=$1 root=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
venv="$work/my vénv"
python=$(python3 -c 'import sys; print(sys.executable)')
alone() {
  local status=0
  env -i PATH="$venv/bin" HOME="$work" "$@" 2>&1 || status=$?
  echo "exit status $status"
}

echo "== install"
"$python" -m venv "$venv"
cd "$folder"
env -u CUDA_HOME -u CUDA_PATH PATH="$venv/bin" /bin/sh -e install.sh
# What the programs load is glibc's, and no run path leads to the toolchain.
readelf --dynamic "$venv"/bin/cuda-{tidy,clangd} >"$work/dynamic"
if grep -E 'NEEDED|PATH' "$work/dynamic" | grep -vE '\[(lib(c|m|dl|rt|pthread)\.so|ld-linux)'; then
  exit 1
fi

cp -r "$venv/share/doc/cuda-tidy/examples" "$work/project"
cd "$work/project"
echo "== examples"
ln -s "$folder/dist" .
alone /bin/sh -e "$folder/readme.sh"
echo "== libraries"
cp "$folder/libraries.cu" "$work"
alone cuda-tidy --checks=modernize-use-nullptr ../libraries.cu -- nvcc -std=c++17
echo "== explain"
alone cuda-tidy --explain cuda-double-literal | sed -n '1p;$p'
echo "== load"
alone cuda-tidy --load="$CUDA_TIDY_PLUGIN" .
echo "== editor"
echo "open smooth.cu" | alone "$python" -B "$root/test/clangd/play_editor.py" . --log=error

echo "== hook"
sed -e "s|URL_OF_THIS_REPOSITORY|file://$root|" \
  -e "s/COMMIT/$(git -C "$root" rev-parse HEAD)/" "$folder/hook.yaml" >.pre-commit-config.yaml
git init --quiet && git add smooth.cu .pre-commit-config.yaml
# Git needs the usual tools to fetch the hook.
HOME=$work XDG_CACHE_HOME=$work/.cache pre-commit install-hooks
mkdir "$work/git" && ln -s "$(command -v git)" "$work/git"
alone PATH="$venv/bin:$work/git" "$(command -v pre-commit)" run

echo "== cmake"
PATH=$venv/bin:$PATH cmake -S "$folder/cmake" -B "$work/cmake"
