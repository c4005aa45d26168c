# Sourced from the project's root. `need_target NAME` makes `cargo` able to build for that target:
# with rustup if it can, or else with a Rust of its own from conda-forge.
need_target() {
    local tools=$PWD/target/rust-$1
    [ -d "$(rustc --print target-libdir --target "$1")" ] && return
    if [ ! -d "$tools/lib/rustlib/$1" ]; then
        rustup target add "$1" 2>/dev/null && return
        if ! command -v micromamba >/dev/null; then
            echo "error: this Rust cannot build for $1. Run \`rustup target add $1\`, or install micromamba." >&2
            exit 1
        fi
        micromamba create -q -y -p "$tools" -c conda-forge rust=1.96.0 "rust-std-$1=1.96.0"
    fi
    export PATH=$tools/bin:$PATH
}
