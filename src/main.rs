//! The `git-memory` program.

fn main() -> std::process::ExitCode {
    git_memory::run()
}
