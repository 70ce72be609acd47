//! A forge: a bare repository that merges with no driver and no hooks.

use crate::support::{Repo, symlink};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Merge,
    /// With the commits' messages, or with the title alone.
    Squash {
        keeps_messages: bool,
    },
    Rebase,
}

/// A commit of a pull request.
#[derive(Clone)]
pub struct Commit {
    pub name: String,
    pub parent: String,
    pub message: String,
}

/// The paths in conflict.
pub type Conflict = Vec<String>;

pub struct Forge(Repo);

impl Forge {
    /// It shares the objects of `clone`, which spares every push and fetch.
    pub fn beside(clone: &Repo) -> Self {
        let bare = clone.world.at("forge");
        bare.git(&["init", "-q", "--bare"]);
        std::fs::remove_dir_all(bare.path("objects")).unwrap();
        symlink(clone.path(".git/objects"), bare.path("objects")).unwrap();
        Self(bare)
    }

    pub fn set_clock(&mut self, date: &str) {
        self.0 = self.0.world.at("forge").dated(date);
    }

    /// What `main` becomes. If the request is `restacked`, only its own commits count, as after
    /// `git rebase --onto`.
    pub fn press(
        &self,
        button: Button,
        main: &str,
        commits: &[Commit],
        restacked: bool,
    ) -> Result<String, Conflict> {
        let (first, tip) = (&commits[0], &commits[commits.len() - 1].name);
        let tree = || {
            if restacked {
                self.apply(main, &first.parent, tip)
            } else {
                self.merge(main, tip)
            }
        };
        match button {
            Button::Merge => Ok(self.commit(&tree()?, &[main, tip], "Merge the request")),
            Button::Squash { keeps_messages } => {
                let kept = commits.iter().filter(|_| keeps_messages);
                let messages: String = kept
                    .map(|commit| format!("\n\n* {}", commit.message))
                    .collect();
                Ok(self.commit(&tree()?, &[main], &format!("The title{messages}")))
            }
            Button::Rebase => {
                let mut head = main.to_owned();
                for Commit {
                    name,
                    parent,
                    message,
                } in commits
                {
                    head = self.commit(&self.apply(&head, parent, name)?, &[&head], message);
                }
                Ok(head)
            }
        }
    }

    /// The change from `base` to `tip`, on `onto`. Git 2.39 has no `--merge-base`, so a commit stands in for one.
    fn apply(&self, onto: &str, base: &str, tip: &str) -> Result<String, Conflict> {
        self.merge(
            &self.commit(&format!("{onto}^{{tree}}"), &[base], "Stand-in"),
            tip,
        )
    }

    fn merge(&self, one: &str, other: &str) -> Result<String, Conflict> {
        let ran = self.0.try_git(&[
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            one,
            other,
        ]);
        let mut lines = ran.stdout.lines().map(String::from);
        let tree = lines.next().unwrap_or_else(|| panic!("{}", ran.stderr));
        if ran.code == Some(0) {
            Ok(tree)
        } else {
            Err(lines.collect())
        }
    }

    fn commit(&self, tree: &str, parents: &[&str], message: &str) -> String {
        let mut args = vec!["commit-tree", tree, "-m", message];
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.0.git(&args)
    }
}
