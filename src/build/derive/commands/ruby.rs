//! Bundler, with Rails, Rake and the tools that a project has configured.

use super::reading::{Commands, Folder};

/// A Gemfile is a program, so only the files beside it tell what can be run.
pub(super) fn read(folder: &Folder, _: &str) -> Commands {
    let has_folder = |name: &str| {
        folder
            .tree
            .below(&format!("{}{name}/", folder.prefix))
            .next()
            .is_some()
    };
    // A project's own stub picks the right version without `bundle exec`.
    let tool = |name: &str| {
        if folder.has(&format!("bin/{name}")) {
            format!("bin/{name}")
        } else {
            format!("bundle exec {name}")
        }
    };
    let is_rails = folder.has("bin/rails");
    let mut commands = vec![
        if folder.has("bin/setup") {
            "bin/setup"
        } else {
            "bundle install"
        }
        .to_owned(),
    ];
    if folder.has(".rspec") || folder.has("spec/spec_helper.rb") {
        commands.push(tool("rspec"));
    }
    if is_rails && has_folder("test") {
        commands.push("bin/rails test".into());
    } else if !is_rails && folder.has("Rakefile") {
        let rakefile = folder.text_of("Rakefile")?;
        let has_tests = [
            "TestTask.new do",
            "TestTask.new(:test)",
            "TestTask.create",
            "task :test",
            "task test:",
        ]
        .iter()
        .any(|definition| rakefile.contains(definition));
        commands.push(tool("rake") + if has_tests { " test" } else { " --tasks" });
    }
    if folder.has(".rubocop.yml") {
        commands.push(tool("rubocop"));
    }
    if folder.has("bin/ci") {
        commands.push("bin/ci".into());
    }
    if is_rails {
        commands.push(
            if folder.has("bin/dev") {
                "bin/dev"
            } else {
                "bin/rails server"
            }
            .into(),
        );
    }
    Ok(commands)
}
